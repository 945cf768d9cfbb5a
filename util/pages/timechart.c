// SPDX-License-Identifier: GPL-2.0
#include "util/pages/timechart.h"

#include <math.h>

#include "lib/text.h"
#include "util/pages/page.h"
#include "util/pages/svg.h"

DECLARE_EMBEDDED(timechart_css);

/* In pixels. */
#define MARGIN 12
#define NAME_WIDTH 200
#define AXIS_TOP 58
#define LANES_TOP 76
#define LANE_HEIGHT 20
#define BAR_HEIGHT 16
#define WAIT_HEIGHT 8
#define LINE_HEIGHT 4
#define TICK_DISTANCE 130
#define LEGEND_STEP 76

/* A task that ran for less than this part of the time is left out, unless there are too few others. */
#define LEAST_SHARE 0.001

/* More would hide the lanes. */
#define MAX_WAKEUPS 300

/* An interval of some task, in that task's lane or in a CPU's. */
struct chart_bar {
	const struct sched_task *task; /* NULL for a gap */
	const struct lane_interval *interval;
};

struct chart_row {
	const struct task_lane *lane;
	const struct sched_task *task;
	u64 run_time;
};

struct timechart {
	const struct timeline *timeline;
	const struct timechart_style *style;
	struct outbuf *out;
	double scale; /* pixels in a nanosecond */
	VEC(struct chart_row) rows;
	size_t nr_left_out;
	u32_vec middles; /* of the tasks' lanes, by task index; 0 for one that is left out */

	/* The lane at hand. The intervals that are thinner than a pixel are added up for each column. */
	u32 middle;
	bool is_of_cpu;
	struct chart_column {
		s64 x;
		double running, runnable, unknown;
		bool is_highlighted;
	} column;
};

static void timechart__exit(struct timechart *chart)
{
	vec__exit(&chart->rows);
	vec__exit(&chart->middles);
}

static double timechart__x(const struct timechart *chart, u64 time)
{
	const struct timeline *timeline = chart->timeline;

	return NAME_WIDTH +
	       (double)(min(max(time, timeline->start), timeline->end) - timeline->start) * chart->scale;
}

static bool timechart__highlights(const struct timechart *chart, struct chart_bar bar)
{
	const char *highlight = chart->style->highlight;
	u64 least;

	if (!highlight || bar.interval->phase != SCHED_RUNNING)
		return false;
	if (text__to_u64(highlight, &least))
		return bar.interval->end - bar.interval->start >= least;
	return strstr(bar.task->comm, highlight);
}

static const char *lane_interval__state(const struct lane_interval *interval)
{
	if (interval->phase == SCHED_SLEEPING)
		return interval->detail == 'D' ? "blocked" : "sleeping";
	return interval->phase == SCHED_RUNNING ? "running" :
	       interval->phase == SCHED_WAITING ? "runnable" :
						  "unknown";
}

/* The element is left open. */
static void timechart__begin_rect(const struct timechart *chart, const char *class, double x, double width,
				  double height)
{
	outbuf__printf(chart->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
		       class, x, chart->middle - height / 2, width, height);
}

static void timechart__put_rect(const struct timechart *chart, const char *class, double x, double width,
				double height)
{
	timechart__begin_rect(chart, class, x, width, height);
	outbuf__puts(chart->out, "/>\n");
}

/* It puts nothing if next to nothing fits. */
static void timechart__put_label(const struct timechart *chart, const char *class, double x, double width,
				 const char *text)
{
	if (width < SVG_MIN_LETTERS * SVG_LETTER_WIDTH)
		return;
	outbuf__printf(chart->out, "<text class=\"%s\" x=\"%.1f\" y=\"%u\">", class, x, chart->middle + 4);
	svg__put_fitted(chart->out, text, (size_t)(width / SVG_LETTER_WIDTH));
	outbuf__puts(chart->out, "</text>\n");
}

static void timechart__flush_column(struct timechart *chart)
{
	struct chart_column column = chart->column;
	double run_height = column.running > 0 ? fmax(column.running * BAR_HEIGHT, LINE_HEIGHT) : 0;

	if (column.unknown > 0)
		timechart__put_rect(chart, "unknown", (double)column.x, 1,
				    fmax(column.unknown * BAR_HEIGHT, 1));
	if (column.runnable > 0)
		timechart__put_rect(chart, "runnable", (double)column.x, 1,
				    fmin(run_height + fmax(column.runnable * WAIT_HEIGHT, 1), BAR_HEIGHT));
	if (column.running > 0)
		timechart__put_rect(chart, column.is_highlighted ? "highlighted" : "running",
				    (double)column.x, 1, run_height);
	chart->column = (struct chart_column){};
}

static void timechart__put_bar(struct timechart *chart, struct chart_bar bar)
{
	const struct lane_interval *interval = bar.interval;
	double x = timechart__x(chart, interval->start), width = timechart__x(chart, interval->end) - x;
	bool runs = interval->phase == SCHED_RUNNING, waits = interval->phase == SCHED_WAITING;
	const char *state = lane_interval__state(interval);
	char *name __free = NULL, *cpu __free = NULL;

	if ((s64)x != chart->column.x || width >= 1)
		timechart__flush_column(chart);
	if (width < 1) {
		chart->column.x = (s64)x;
		chart->column.running += runs ? width : 0;
		chart->column.runnable += waits ? width : 0;
		chart->column.unknown += interval->phase == SCHED_UNKNOWN ? width : 0;
		chart->column.is_highlighted |= timechart__highlights(chart, bar);
		return;
	}

	name = bar.task ? xasprintf("%s:%d", bar.task->comm, bar.task->tid) : xstrdup("no events");
	cpu = xasprintf("CPU %d", interval->detail);
	timechart__begin_rect(chart, timechart__highlights(chart, bar) ? "highlighted" : state, x,
			      runs && width > 3 ? width - 0.5 : width,
			      runs || !bar.task ? BAR_HEIGHT :
			      waits		? WAIT_HEIGHT :
						  LINE_HEIGHT);
	outbuf__puts(chart->out, "><title>");
	svg__put_text(chart->out, name, strlen(name));
	outbuf__printf(chart->out, ": %s for %.3f ms from ", state,
		       (double)(interval->end - interval->start) / NSEC_PER_MSEC);
	outbuf__seconds(chart->out, interval->start, 0, 6);
	outbuf__puts(chart->out, "</title></rect>\n");
	if (chart->is_of_cpu || (runs && width > (double)(strlen(cpu) + 1) * SVG_LETTER_WIDTH))
		timechart__put_label(chart, runs ? "on-bar" : "faint", x + 3, width - 6,
				     chart->is_of_cpu ? name : cpu);
}

static void timechart__end_lane(struct timechart *chart, const char *name, u64 run_time)
{
	const struct timeline *timeline = chart->timeline;
	char *share __free =
		xasprintf("%.0f%%", 100 * (double)run_time / (double)(timeline->end - timeline->start));

	timechart__flush_column(chart);
	timechart__put_label(chart, "name", MARGIN, NAME_WIDTH - MARGIN - 36, name);
	timechart__put_label(chart, "faint", NAME_WIDTH - 6 - (double)strlen(share) * SVG_LETTER_WIDTH, 40,
			     share);
	chart->middle += LANE_HEIGHT;
}

static u64 timeline__run_time(const struct timeline *timeline, const struct lane_interval *interval)
{
	return interval->phase == SCHED_RUNNING ?
		       min(interval->end, timeline->end) - max(interval->start, timeline->start) :
		       0;
}

static int chart_bar__compare(const void *left, const void *right)
{
	const struct lane_interval *a = ((const struct chart_bar *)left)->interval;
	const struct lane_interval *b = ((const struct chart_bar *)right)->interval;

	return COMPARE(a->detail, b->detail) ?: COMPARE(a->start, b->start);
}

static void timechart__put_cpus(struct timechart *chart)
{
	const struct timeline *timeline = chart->timeline;
	VEC(struct chart_bar) bars __cleanup(vec__exit) = {};
	size_t next = 0;

	vec__for_each(lane, &timeline->tasks) {
		vec__for_each(interval, &lane->intervals) {
			if (interval->phase == SCHED_RUNNING)
				vec__push(&bars,
					  (struct chart_bar){ timeline__task(timeline, lane), interval });
		}
	}
	vec__for_each(lane, &timeline->cpus) {
		vec__for_each(gap, &lane->gaps)
			vec__push(&bars, (struct chart_bar){ NULL, gap });
	}
	vec__sort(&bars, chart_bar__compare);

	chart->is_of_cpu = true;
	for (s32 cpu = 0; cpu < (s32)timeline->cpus.nr; cpu++) {
		char *name __free = xasprintf("CPU %d", cpu);
		u64 run_time = 0;

		for (; next < bars.nr && bars.at[next].interval->detail == cpu; next++) {
			timechart__put_bar(chart, bars.at[next]);
			run_time += timeline__run_time(timeline, bars.at[next].interval);
		}
		timechart__end_lane(chart, name, run_time);
	}
	chart->is_of_cpu = false;
	chart->middle += LANE_HEIGHT;
}

static void timechart__put_task(struct timechart *chart, const struct chart_row *row)
{
	char *name __free = xasprintf("%s:%d", row->task->comm, row->task->tid);

	*vec__slot(&chart->middles, row->task->index) = chart->middle;
	vec__for_each(interval, &row->lane->intervals)
		timechart__put_bar(chart, (struct chart_bar){ row->task, interval });
	timechart__end_lane(chart, name, row->run_time);
}

static void timechart__put_wakeups(struct timechart *chart)
{
	struct outbuf lines __outbuf = {};
	size_t nr = 0;

	vec__for_each(row, &chart->rows) {
		vec__for_each(wakeup, &row->lane->wakeups) {
			u32 from = wakeup->waker ? *vec__slot(&chart->middles, wakeup->waker->index) : 0;

			if (!from || wakeup->time < chart->timeline->start ||
			    wakeup->time > chart->timeline->end)
				continue;
			if (++nr > MAX_WAKEUPS)
				return;
			outbuf__printf(&lines, "<path class=\"wakeup\" d=\"M%.1f %u V%u\"/>\n",
				       timechart__x(chart, wakeup->time), from,
				       chart->middles.at[row->task->index]);
		}
	}
	outbuf__write(chart->out, lines.data, lines.len);
}

static void timechart__put_axis(struct timechart *chart, u32 height)
{
	const struct timeline *timeline = chart->timeline;
	u64 step = NSEC_PER_USEC;

	/* 1, 2, 5, 10 and so on. */
	for (int i = 0; (double)step * chart->scale < TICK_DISTANCE; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	for (u64 tick = (timeline->start + step - 1) / step; tick <= timeline->end / step; tick++) {
		double x = timechart__x(chart, tick * step);

		outbuf__printf(chart->out,
			       "<rect class=\"rule\" x=\"%.1f\" y=\"%d\" width=\"1\" height=\"%u\"/>\n", x,
			       AXIS_TOP, height - AXIS_TOP - MARGIN);
		if (x + TICK_DISTANCE * 0.7 > chart->style->width)
			continue;
		outbuf__printf(chart->out, "<text class=\"faint\" x=\"%.1f\" y=\"%d\">", x + 4,
			       AXIS_TOP + 11);
		outbuf__seconds(chart->out, tick * step, 0, 6);
		outbuf__puts(chart->out, "</text>\n");
	}
}

static void timechart__put_heading(struct timechart *chart, u32 height)
{
	static const char *const states[] = { "running", "runnable", "sleeping", "blocked", "unknown" };
	char *subject __free = page__subject(chart->timeline->model->session->reader);
	u32 width = chart->style->width;

	outbuf__printf(
		chart->out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\">\n"
		"<title>timechart</title>\n<style>\n%s</style>\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n"
		"<text class=\"title\" x=\"%d\" y=\"24\">",
		width, height, width, height, EMBEDDED(timechart_css), MARGIN);
	svg__put_fitted(chart->out, subject, (width - 2 * MARGIN) / 10);
	outbuf__puts(chart->out, "</text>\n");
	chart->middle = 42;
	array__for_each(state, states) {
		double x = MARGIN + (double)(state - states) * LEGEND_STEP;

		timechart__put_rect(chart, *state, x, 10, 10);
		timechart__put_label(chart, "faint", x + 14, LEGEND_STEP, *state);
	}
	timechart__put_axis(chart, height);
	chart->middle = LANES_TOP + LANE_HEIGHT / 2;
}

static bool timechart__wants(const struct timechart *chart, const struct sched_task *task)
{
	vec__for_each(process, &chart->style->processes) {
		s64 id;

		if (text__equals(*process, task->comm) ||
		    (text__to_s64(*process, &id) && (id == task->pid || id == task->tid)))
			return true;
	}
	return !chart->style->processes.nr;
}

static int chart_row__compare_times(const void *left, const void *right)
{
	const struct chart_row *a = left, *b = right;

	return COMPARE(b->run_time, a->run_time) ?: COMPARE(a->task->index, b->task->index);
}

static int chart_row__compare_ids(const void *left, const void *right)
{
	const struct sched_task *a = ((const struct chart_row *)left)->task;
	const struct sched_task *b = ((const struct chart_row *)right)->task;

	return COMPARE(a->pid, b->pid) ?: COMPARE(a->index, b->index);
}

static void timechart__choose_rows(struct timechart *chart)
{
	const struct timeline *timeline = chart->timeline;
	double least =
		chart->style->processes.nr ? 0 : LEAST_SHARE * (double)(timeline->end - timeline->start);

	vec__for_each(lane, &timeline->tasks) {
		struct chart_row row = { lane, timeline__task(timeline, lane), 0 };

		vec__for_each(interval, &lane->intervals)
			row.run_time += timeline__run_time(timeline, interval);
		if (lane->intervals.nr && timechart__wants(chart, row.task))
			vec__push(&chart->rows, row);
	}
	vec__sort(&chart->rows, chart_row__compare_times);
	for (; chart->rows.nr > chart->style->least_tasks && (double)vec__last(&chart->rows).run_time < least;
	     chart->rows.nr--)
		chart->nr_left_out++;
	vec__sort(&chart->rows, chart_row__compare_ids);
}

struct error *timeline__write_svg(const struct timeline *timeline, const struct timechart_style *style,
				  struct outbuf *out)
{
	struct timechart chart __cleanup(timechart__exit) = {
		.timeline = timeline,
		.style = style,
		.out = out,
		.scale = (double)(style->width - NAME_WIDTH - MARGIN) /
			 (double)(timeline->end - timeline->start),
	};
	size_t nr_lanes;

	timechart__choose_rows(&chart);
	if (style->processes.nr && !chart.rows.nr)
		return error__hint(error__new("no task has such a name or pid"),
				   "'perf sched latency -p' lists the names and ids of the tasks that ran.");
	nr_lanes = (style->omits_cpus ? 0 : timeline->cpus.nr + 1) + chart.rows.nr + (chart.nr_left_out > 0);

	timechart__put_heading(&chart, LANES_TOP + nr_lanes * LANE_HEIGHT + MARGIN);
	if (!style->omits_cpus)
		timechart__put_cpus(&chart);
	vec__for_each(row, &chart.rows)
		timechart__put_task(&chart, row);
	timechart__put_wakeups(&chart);
	if (chart.nr_left_out) {
		char *note __free = xasprintf("and %zu more that hardly ran", chart.nr_left_out);

		timechart__put_label(&chart, "faint", MARGIN, style->width, note);
	}
	outbuf__puts(out, "</svg>\n");
	return NULL;
}
