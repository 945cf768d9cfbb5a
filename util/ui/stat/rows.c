// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stat/rows.h"

#include <math.h>

#include "lib/escape.h"
#include "lib/json.h"

#define COUNT_WIDTH 18
#define MIN_UNIT_WIDTH 4
#define NAME_WIDTH 32
#define CGROUP_WIDTH 16
#define FIGURE_WIDTH 8
#define FIGURE_UNIT_WIDTH 26
#define COMM_WIDTH 16

static const struct place_column {
	const char *key; /* in JSON */
	const char *heading;
	int width;
} place_columns[NR_AGGREGATIONS] = {
	[AGGREGATE_ALL] = { NULL, "" },
	[AGGREGATE_CPU] = { "cpu", "cpu    ", 7 },
	[AGGREGATE_THREAD] = { "thread", "            comm-pid     ", 7 },
	[AGGREGATE_SOCKET] = { "socket", "socket ctrs ", 6 },
	[AGGREGATE_DIE] = { "die", "die          ctrs ", 12 },
	[AGGREGATE_CORE] = { "core", "core               ctrs ", 18 },
	[AGGREGATE_NODE] = { "node", "node   ctrs ", 6 },
};

/* A row's fields, worked out. */
struct row_view {
	const struct row_style *style;
	const struct stat_row *row;
	const struct evsel *evsel;
	enum aggregation aggregation;
	int unit_width;
	bool is_repeated;

	char *place;	     /* escaped; NULL for the one place that there is */
	char *cgroup;	     /* escaped; NULL if no event has one */
	const char *absence; /* in the place of the value, or NULL */
	double value, noise; /* the second is a percentage, like the next */
	double running_share;
	u64 running;
	const struct figure *figure; /* or NULL */
	double figure_value;
};

static void row_view__exit(struct row_view *view)
{
	free(view->place);
	free(view->cgroup);
}

void print_interval_heading(enum aggregation aggregation, struct outbuf *out)
{
	outbuf__printf(out, "#           time %s%*s unit events\n", place_columns[aggregation].heading,
		       COUNT_WIDTH, "counts");
}

static char *name_place(enum aggregation aggregation, u64 place, const struct thread_list *threads)
{
	struct outbuf name = {};

	if (aggregation == AGGREGATE_ALL)
		return NULL;
	if (aggregation == AGGREGATE_THREAD) {
		outbuf__escaped(&name, threads->threads.at[place].comm);
		outbuf__printf(&name, "-%d", threads->threads.at[place].tid);
	} else if (aggregation == AGGREGATE_CPU || aggregation == AGGREGATE_NODE) {
		outbuf__printf(&name, "%s%d", aggregation == AGGREGATE_CPU ? "CPU" : "N", (int)place);
	} else {
		outbuf__printf(&name, "S%u", place__socket(place));
		if (aggregation != AGGREGATE_SOCKET)
			outbuf__printf(&name, "-D%u", place__die(place));
		if (aggregation == AGGREGATE_CORE)
			outbuf__printf(&name, "-C%u", place__core(place));
	}
	return outbuf__detach(&name);
}

static int row_view__decimals(const struct row_view *view)
{
	return floor(view->evsel->scale) == view->evsel->scale ? 0 : 2;
}

static void row_view__print_place(const struct row_view *view, struct outbuf *out)
{
	int width = place_columns[view->aggregation].width;

	if (view->aggregation == AGGREGATE_THREAD) {
		const char *tid = strrchr(view->place, '-');

		outbuf__printf(out, "%*.*s-%-*s ", COMM_WIDTH, (int)(tid - view->place), view->place, width,
			       tid + 1);
	} else if (view->place) {
		outbuf__padded(out, view->place, -width);
	}
	if (aggregation__needs_places(view->aggregation))
		outbuf__printf(out, " %4u ", view->row->nr_counters);
}

static void row_view__print_text(const struct row_view *view, struct outbuf *out)
{
	if (view->style->time) {
		outbuf__seconds(out, *view->style->time, 6, 9);
		outbuf__putc(out, ' ');
	}
	row_view__print_place(view, out);
	if (view->absence)
		outbuf__padded(out, view->absence, COUNT_WIDTH);
	else
		outbuf__printf(out, view->style->groups_digits ? "%'*.*f" : "%*.*f", COUNT_WIDTH,
			       row_view__decimals(view), view->value);
	outbuf__printf(out, " %-*s %-*s", view->unit_width, view->evsel->unit ?: "", NAME_WIDTH,
		       view->row->event->name);
	if (view->cgroup)
		outbuf__printf(out, " %-*s", CGROUP_WIDTH, view->cgroup);
	if (view->figure)
		outbuf__printf(out, " # %*.*f %-*s", FIGURE_WIDTH, view->figure->decimals, view->figure_value,
			       FIGURE_UNIT_WIDTH, view->figure->unit);
	else
		outbuf__printf(out, "   %*s %*s", FIGURE_WIDTH, "", FIGURE_UNIT_WIDTH, "");
	if (view->noise > 0)
		outbuf__printf(out, "  ( +-%6.2f%% )", view->noise);
	if (view->row->running != view->row->enabled)
		outbuf__printf(out, "  (%.2f%%)", view->running_share);
	outbuf__putc(out, '\n');
}

struct csv_line {
	struct outbuf *out;
	const char *separator;
	size_t nr_fields;
};

/* Quotes the field, as RFC 4180 has it, if it holds a quote or any of the separator. */
static void __printf(2, 3) csv_line__add(struct csv_line *line, const char *format, ...)
{
	char *field __free = NULL;
	va_list args;
	bool quoted;

	va_start(args, format);
	field = xvasprintf(format, args);
	va_end(args);
	quoted = strchr(field, '"') || strstr(field, line->separator);
	outbuf__puts(line->out, line->nr_fields++ ? line->separator : "");
	outbuf__repeat(line->out, '"', quoted);
	for (const char *c = field; *c; c++)
		outbuf__repeat(line->out, *c, *c == '"' ? 2 : 1);
	outbuf__repeat(line->out, '"', quoted);
}

static void row_view__print_csv(const struct row_view *view, struct outbuf *out)
{
	const struct row_style *style = view->style;
	struct csv_line line = { out, style->separator };

	if (style->time)
		csv_line__add(&line, "%" PRIu64 ".%09" PRIu64, *style->time / NSEC_PER_SEC,
			      *style->time % NSEC_PER_SEC);
	else if (style->marks_summary)
		csv_line__add(&line, "summary");
	if (view->place)
		csv_line__add(&line, "%s", view->place);
	if (aggregation__needs_places(view->aggregation))
		csv_line__add(&line, "%u", view->row->nr_counters);
	if (view->absence)
		csv_line__add(&line, "%s", view->absence);
	else
		csv_line__add(&line, "%.*f", row_view__decimals(view), view->value);
	csv_line__add(&line, "%s", view->evsel->unit ?: "");
	csv_line__add(&line, "%s", view->row->event->name);
	if (view->cgroup)
		csv_line__add(&line, "%s", view->cgroup);
	if (view->is_repeated)
		csv_line__add(&line, "%.2f%%", view->noise);
	csv_line__add(&line, "%" PRIu64, view->running);
	csv_line__add(&line, "%.2f", view->running_share);
	if (view->figure) {
		csv_line__add(&line, "%.*f", view->figure->decimals, view->figure_value);
		csv_line__add(&line, "%s", view->figure->unit);
	} else {
		outbuf__printf(out, "%s%s", style->separator, style->separator);
	}
	outbuf__putc(out, '\n');
}

static void put_member(struct outbuf *out, const char *key, const char *text)
{
	outbuf__printf(out, "\"%s\" : ", key);
	outbuf__json_string(out, text);
	outbuf__puts(out, ", ");
}

static void row_view__print_json(const struct row_view *view, struct outbuf *out)
{
	char *value __free = xasprintf("%f", view->value);

	outbuf__putc(out, '{');
	if (view->style->time) {
		outbuf__puts(out, "\"interval\" : ");
		outbuf__seconds(out, *view->style->time, 0, 9);
		outbuf__puts(out, ", ");
	}
	if (view->place)
		put_member(out, place_columns[view->aggregation].key,
			   view->place + (view->aggregation == AGGREGATE_CPU ? strlen("CPU") : 0));
	if (aggregation__needs_places(view->aggregation))
		outbuf__printf(out, "\"counters\" : %u, ", view->row->nr_counters);
	/* Scripts look for "<not counted>" in these very bytes, so its bracket is not escaped. */
	outbuf__printf(out, "\"counter-value\" : \"%s\", ", view->absence ?: value);
	put_member(out, "unit", view->evsel->unit ?: "");
	put_member(out, "event", view->row->event->name);
	if (view->cgroup)
		put_member(out, "cgroup", view->cgroup);
	if (view->is_repeated)
		outbuf__printf(out, "\"variance\" : %.2f, ", view->noise);
	outbuf__printf(out, "\"event-runtime\" : %" PRIu64 ", \"pcnt-running\" : %.2f", view->running,
		       view->running_share);
	if (view->figure)
		outbuf__printf(out, ", \"metric-value\" : \"%f\", \"metric-unit\" : \"%s\"",
			       view->figure_value, view->figure->unit);
	outbuf__puts(out, "}\n");
}

static void row_view__fill(struct row_view *view, const struct stat_tally *tally, const struct stat_row *row,
			   const struct formula *formula)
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
	view->figure = formula__apply(formula, tally, row, &view->figure_value) ? formula->figure : NULL;
}

void stat_tally__print_rows(const struct stat_tally *tally, const struct thread_list *threads,
			    const struct row_style *style, bool hides_zeros, struct outbuf *out)
{
	struct row_view common = { .style = style,
				   .aggregation = tally->config->aggregation,
				   .unit_width = MIN_UNIT_WIDTH,
				   .is_repeated = tally->durations.nr > 1 };
	struct formula *formulas __free = xcalloc(tally->by_evsel.nr, sizeof(*formulas));
	bool has_cgroups = false;

	vec__for_each(event, &tally->events) {
		const struct evsel *evsel = (*event)->evsel;

		formulas[evsel->index] = stat_tally__formula(tally, *event);
		common.unit_width = max(common.unit_width, (int)strlen(evsel->unit ?: ""));
		has_cgroups |= !!evsel->request.cgroup;
	}
	vec__for_each(row, &tally->rows) {
		struct row_view view __cleanup(row_view__exit) = common;

		if (hides_zeros && (*row)->values.sum == 0)
			continue;
		row_view__fill(&view, tally, *row, &formulas[(*row)->event->evsel->index]);
		view.place = name_place(view.aggregation, (*row)->place, threads);
		view.cgroup = has_cgroups ? escape__dup(view.evsel->request.cgroup ?: "") : NULL;
		(style->is_json	  ? row_view__print_json :
		 style->separator ? row_view__print_csv :
				    row_view__print_text)(&view, out);
	}
}
