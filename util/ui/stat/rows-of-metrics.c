// SPDX-License-Identifier: GPL-2.0
/* --metric-only. */
#include "lib/escape.h"
#include "lib/text.h"
#include "util/stat/formula.h"
#include "util/ui/stat/rows.h"

#define MIN_COLUMN_WIDTH 20

struct metric_column {
	const struct tally_event *event;
	const struct formula *formula;
	char *label;
};

typedef VEC(struct metric_column) metric_columns;

static void metric_columns__exit(metric_columns *columns)
{
	vec__for_each(column, columns)
		free(column->label);
	vec__exit(columns);
}

/* Columns of one metric, as for two kinds of core or two cgroups, are told apart by their events. */
static char *metric_columns__label(const metric_columns *columns, const struct metric_column *column)
{
	char *label __free = metric__label(column->formula->metric);
	char *cgroup __free = escape__dup(column->event->evsel->request.cgroup ?: "");

	vec__for_each(other, columns) {
		if (other != column && text__equals(other->formula->metric->definition->name,
						    column->formula->metric->definition->name))
			return xasprintf("%s (%s%s%s)", label, column->event->name, *cgroup ? " " : "",
					 cgroup);
	}
	return take(label);
}

static void metric_columns__fill(metric_columns *columns, const struct stat_tally *tally,
				 const struct formulas *formulas)
{
	vec__for_each(event, &tally->events) {
		vec__for_each(formula, &formulas->all) {
			if (formula->event == *event)
				vec__push(columns, (struct metric_column){ *event, formula });
		}
	}
	vec__for_each(column, columns)
		column->label = metric_columns__label(columns, column);
}

static int metric_column__width(const struct metric_column *column)
{
	return 1 + max((int)strlen(column->label), MIN_COLUMN_WIDTH);
}

static void metric_columns__print_heading(const metric_columns *columns, struct stat_line *line)
{
	stat_line__begin_heading(line);
	vec__for_each(column, columns) {
		if (line->style->separator)
			stat_line__add_csv(line, "%s", column->label);
		else
			outbuf__padded(line->out, column->label, metric_column__width(column));
	}
	stat_line__end(line);
}

static void metric_column__print(const struct metric_column *column, const struct stat_tally *tally,
				 u64 aggregate, struct stat_line *line)
{
	const struct metric *metric = column->formula->metric;
	struct metric_value value;
	bool is_known = formula__apply(column->formula, tally, aggregate, &value);
	char *text __free = is_known ? xasprintf("%.*f", metric->definition->decimals, value.value) : NULL;

	if (line->style->is_json)
		stat_line__add_json_string(line, column->label, text ?: "none");
	else if (line->style->separator)
		stat_line__add_csv(line, "%s", text ?: "");
	else if (is_known)
		metric__print_value(metric, value, metric_column__width(column), line->out);
	else
		outbuf__padded(line->out, "nan", metric_column__width(column));
}

bool stat_tally__print_metrics(const struct stat_tally *tally, struct stat_line *line, bool with_heading)
{
	metric_columns columns __cleanup(metric_columns__exit) = {};
	struct formulas formulas __cleanup(formulas__exit) = {};
	struct intmap printed __cleanup(intmap__exit) = {};

	formulas__bind(&formulas, tally);
	metric_columns__fill(&columns, tally, &formulas);
	if (!columns.nr)
		return false;
	if (with_heading && !line->style->is_json)
		metric_columns__print_heading(&columns, line);
	vec__for_each(row, &tally->rows) {
		if ((line->style->hides_zeros && (*row)->values.sum == 0) ||
		    intmap__set(&printed, (*row)->aggregate, *row))
			continue;
		stat_line__begin(line, *row);
		vec__for_each(column, &columns)
			metric_column__print(column, tally, (*row)->aggregate, line);
		stat_line__end(line);
	}
	return true;
}
