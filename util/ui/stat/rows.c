// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stat/rows.h"

#include <math.h>

#include "lib/escape.h"
#include "util/stat/formula.h"

#define COUNT_WIDTH 18
#define MIN_UNIT_WIDTH 4
#define NAME_WIDTH 32
#define CGROUP_WIDTH 16
#define METRIC_WIDTH 8
#define METRIC_LABEL_WIDTH 26

/* A row's fields, worked out. */
struct row_view {
	const struct stat_row *row;
	const struct evsel *evsel;
	int unit_width;
	bool is_repeated;

	const char *name, *unit;
	char *cgroup;	     /* escaped; NULL if no event has one */
	const char *absence; /* instead of the value, or NULL */
	double value, noise; /* the second is a percentage, like the next */
	double running_share;
	u64 running;
	const struct metric *metric; /* or NULL, like its label */
	char *metric_label;
	struct metric_value metric_value;
	bool is_sequel; /* it has only a further metric of the row before */
};

static void row_view__exit(struct row_view *view)
{
	free(view->cgroup);
	free(view->metric_label);
}

static int row_view__decimals(const struct row_view *view)
{
	return floor(view->evsel->scale) == view->evsel->scale ? 0 : 2;
}

static void row_view__print_text(const struct row_view *view, struct stat_line *line)
{
	struct outbuf *out = line->out;

	if (view->absence)
		outbuf__padded(out, view->absence, COUNT_WIDTH);
	else
		outbuf__printf(out, line->style->groups_digits ? "%'*.*f" : "%*.*f", COUNT_WIDTH,
			       row_view__decimals(view), view->value);
	outbuf__printf(out, " %-*s %-*s", view->unit_width, view->unit, NAME_WIDTH, view->name);
	if (view->cgroup)
		outbuf__printf(out, " %-*s", CGROUP_WIDTH, view->cgroup);
	outbuf__puts(out, view->metric ? " # " : "   ");
	if (view->metric)
		metric__print_value(view->metric, view->metric_value, METRIC_WIDTH, out);
	else
		outbuf__repeat(out, ' ', METRIC_WIDTH);
	outbuf__printf(out, " %-*s", METRIC_LABEL_WIDTH, view->metric_label ?: "");
	if (view->noise > 0)
		outbuf__printf(out, "  ( +-%6.2f%% )", view->noise);
	if (view->row->running != view->row->enabled)
		outbuf__printf(out, "  (%.2f%%)", view->running_share);
}

static void row_view__print_csv(const struct row_view *view, struct stat_line *line)
{
	if (view->absence)
		stat_line__add_csv(line, "%s", view->absence);
	else
		stat_line__add_csv(line, "%.*f", row_view__decimals(view), view->value);
	stat_line__add_csv(line, "%s", view->unit);
	stat_line__add_csv(line, "%s", view->name);
	if (view->cgroup)
		stat_line__add_csv(line, "%s", view->cgroup);
	if (view->is_repeated)
		stat_line__add_csv(line, "%.2f%%", view->noise);
	stat_line__add_csv(line, "%" PRIu64, view->running);
	stat_line__add_csv(line, "%.2f", view->running_share);
	if (view->metric)
		stat_line__add_csv(line, "%.*f", view->metric->definition->decimals,
				   view->metric_value.value);
	else
		stat_line__add_csv(line, "%s", "");
	stat_line__add_csv(line, "%s", view->metric_label ?: "");
}

static void row_view__print_json_count(const struct row_view *view, struct stat_line *line)
{
	char *value __free = xasprintf("%f", view->value);

	/* Scripts look for "<not counted>" in these very bytes, so its bracket is not escaped. */
	stat_line__add_json(line, "counter-value", "\"%s\"", view->absence ?: value);
	stat_line__add_json_string(line, "unit", view->evsel->unit ?: "");
	stat_line__add_json_string(line, "event", view->row->event->name);
	if (view->cgroup)
		stat_line__add_json_string(line, "cgroup", view->cgroup);
	if (view->is_repeated)
		stat_line__add_json(line, "variance", "%.2f", view->noise);
	stat_line__add_json(line, "event-runtime", "%" PRIu64, view->running);
	stat_line__add_json(line, "pcnt-running", "%.2f", view->running_share);
}

static void row_view__print_json(const struct row_view *view, struct stat_line *line)
{
	if (!view->is_sequel)
		row_view__print_json_count(view, line);
	if (view->metric) {
		stat_line__add_json(line, "metric-value", "\"%f\"", view->metric_value.value);
		stat_line__add_json_string(line, "metric-unit", view->metric_label);
	}
}

static void row_view__fill(struct row_view *view, const struct stat_tally *tally, const struct stat_row *row)
{
	double mean = stat_tally__mean(tally, row->values.sum);

	view->row = row;
	view->evsel = row->event->evsel;
	view->absence = !row->event->is_supported ? "<not supported>" :
			!row->running		  ? "<not counted>" :
						    NULL;
	view->value = mean * view->evsel->scale;
	view->noise = mean > 0 ? 100 * series__error(&row->values, tally->durations.nr) / mean : 0;
	view->running = row->running / tally->durations.nr;
	view->running_share = row->enabled ? 100 * (double)row->running / (double)row->enabled : 100;
	view->name = row->event->name;
	view->unit = view->evsel->unit ?: "";
}

static void row_view__print(const struct row_view *view, struct stat_line *line)
{
	stat_line__begin(line, view->row);
	if (line->style->is_json)
		row_view__print_json(view, line);
	else if (line->style->separator)
		row_view__print_csv(view, line);
	else
		row_view__print_text(view, line);
	stat_line__end(line);
}

/* The first of the event's metrics is on its line, and each of the others on a line without a count. */
static void row_view__print_with_metrics(struct row_view *view, const struct stat_tally *tally,
					 const struct formulas *formulas, struct stat_line *line)
{
	vec__for_each(formula, &formulas->all) {
		if (formula->event != view->row->event ||
		    !formula__apply(formula, tally, view->row->aggregate, &view->metric_value))
			continue;
		view->metric = formula->metric;
		replace_string(&view->metric_label, metric__label(view->metric));
		row_view__print(view, line);
		view->is_sequel = true;
		view->absence = view->name = view->unit = "";
	}
	if (!view->is_sequel)
		row_view__print(view, line);
}

void stat_tally__print_rows(const struct stat_tally *tally, struct stat_line *line, bool with_heading)
{
	const struct row_style *style = line->style;
	struct row_view common = { .unit_width = MIN_UNIT_WIDTH, .is_repeated = tally->durations.nr > 1 };
	struct formulas formulas __cleanup(formulas__exit) = {};
	bool has_cgroups = false;

	if (with_heading && style->time && row_style__is_text(style)) {
		stat_line__begin_heading(line);
		outbuf__printf(line->out, "%*s unit events", COUNT_WIDTH, "counts");
		stat_line__end(line);
	}
	vec__for_each(event, &tally->events) {
		const struct evsel *evsel = (*event)->evsel;

		common.unit_width = max(common.unit_width, (int)strlen(evsel->unit ?: ""));
		has_cgroups |= !!evsel->request.cgroup;
	}
	formulas__bind(&formulas, tally);
	vec__for_each(row, &tally->rows) {
		struct row_view view __cleanup(row_view__exit) = common;

		if (style->hides_zeros && (*row)->values.sum == 0)
			continue;
		row_view__fill(&view, tally, *row);
		view.cgroup = has_cgroups ? escape__dup(view.evsel->request.cgroup ?: "") : NULL;
		row_view__print_with_metrics(&view, tally, &formulas, line);
	}
}
