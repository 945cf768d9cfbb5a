// SPDX-License-Identifier: GPL-2.0
/* The tasks' intervals and wakeups, as timeline-lanes.js reads them. */
#include "util/pages/timeline.h"

#include "lib/text.h"
#include "util/pages/page.h"

DECLARE_EMBEDDED(timeline_html);
DECLARE_EMBEDDED(timeline_css);
DECLARE_EMBEDDED(timeline_lanes_js);
DECLARE_EMBEDDED(timeline_canvas_js);
DECLARE_EMBEDDED(timeline_js);

/* With more, a browser takes many seconds to open the page. */
#define MANY_INTERVALS 3000000

enum { INTERVAL_GUESSED = 1, INTERVAL_CUT = 2, INTERVAL_PREEMPTED = 4 };

/* Rows are kept as the text that they become, which is smaller than their numbers. */
struct rows {
	struct outbuf text;
	u64 last_time;
};

struct timeline_lane {
	struct rows intervals, wakeups;
};

struct timeline {
	struct sched_consumer consumer;
	const struct sched_model *model;
	struct time_range window;
	VEC(struct timeline_lane) lanes; /* by task */
	u64 nr_intervals;
};

/* This also keeps `-o perf.data` from replacing a recording. */
static struct error *parse_output(void *field, const char *arg, bool negated)
{
	if (!text__equals(arg, "-") && !text__ends_with(arg, ".html"))
		return error__usage("'%s' does not end in .html", arg);
	return option__string(field, arg, negated);
}

#define OPTION_STRUCT struct timeline_config
const struct option timeline_options[] = {
	OPT_CALLBACK('o', "output", output, "file", "write this page (default: " TIMELINE_DEFAULT_OUTPUT ")",
		     parse_output),
	OPT_STRING(0, "title", title, "text", "the heading (default: the recorded command)"),
	OPT_STRING(0, "time", time, "start,stop", "draw only this time, in seconds"),
	OPT_END(),
};

static void timeline__exit(struct timeline *timeline)
{
	vec__for_each(lane, &timeline->lanes) {
		outbuf__exit(&lane->intervals.text);
		outbuf__exit(&lane->wakeups.text);
	}
	vec__exit(&timeline->lanes);
}

static u64 timeline__start(const struct timeline *timeline)
{
	return max(timeline->model->first_time, timeline->window.first);
}

/* A row starts with the time since the last, so its numbers are short, and exact as doubles. */
static void timeline__add_row(const struct timeline *timeline, struct rows *rows, u64 time, const s64 *values,
			      size_t nr_values)
{
	struct json json = { .out = &rows->text, .needs_comma = rows->text.len };

	json__unsigned(&json, NULL, time - (rows->last_time ?: timeline__start(timeline)));
	for (size_t i = 0; i < nr_values; i++)
		json__signed(&json, NULL, values[i]);
	rows->last_time = time;
}

static void timeline__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	struct timeline *timeline = container_of(consumer, struct timeline, consumer);
	u64 start = max(interval->start, timeline__start(timeline)),
	    end = min(interval->end, timeline->window.last);
	bool is_cut = interval->is_cut || start != interval->start || end != interval->end;
	bool was_preempted = interval->phase == SCHED_WAITING && interval->cause == SCHED_CAUSE_PREEMPTION;
	int flags = (interval->is_guessed ? INTERVAL_GUESSED : 0) | (is_cut ? INTERVAL_CUT : 0) |
		    (was_preempted ? INTERVAL_PREEMPTED : 0);
	const s64 values[] = { (s64)(end - start), interval->phase, flags,
			       interval->phase == SCHED_SLEEPING ? interval->state : interval->cpu };

	if (start >= end || sched_task__is_idle(interval->task))
		return;
	timeline__add_row(timeline, &vec__slot(&timeline->lanes, interval->task->index)->intervals, start,
			  values, ARRAY_SIZE(values));
	timeline->nr_intervals++;
}

static void timeline__on_wakeup(struct sched_consumer *consumer, const struct sched_wakeup *wakeup)
{
	struct timeline *timeline = container_of(consumer, struct timeline, consumer);
	const s64 values[] = { wakeup->waker ? (s64)wakeup->waker->index : -1, wakeup->at.cpu };

	if (wakeup->at.time >= timeline->window.first && wakeup->at.time <= timeline->window.last)
		timeline__add_row(timeline, &vec__slot(&timeline->lanes, wakeup->task->index)->wakeups,
				  wakeup->at.time, values, ARRAY_SIZE(values));
}

static void rows__put(const struct rows *rows, struct json *json, const char *key)
{
	json__begin_array(json, key);
	outbuf__write(json->out, rows->text.data, rows->text.len);
	json__end_array(json);
}

static void timeline__put_tasks(const struct timeline *timeline, struct json *json)
{
	json__begin_array(json, "tasks");
	vec__for_each(lane, &timeline->lanes) {
		const struct sched_task *task = timeline->model->tasks.all.at[lane - timeline->lanes.at];

		if (!lane->intervals.text.len)
			continue;
		json__begin_object(json, NULL);
		json__unsigned(json, "id", task->index);
		json__string(json, "name", task->comm);
		json__signed(json, "pid", task->pid);
		json__signed(json, "tid", task->tid);
		rows__put(&lane->intervals, json, "intervals");
		rows__put(&lane->wakeups, json, "wakeups");
		json__end_object(json);
	}
	json__end_array(json);
}

static void timeline__write(const struct timeline *timeline, const char *title, struct outbuf *out)
{
	static const char *const modules[] = { EMBEDDED(timeline_lanes_js), EMBEDDED(timeline_canvas_js),
					       EMBEDDED(timeline_js), NULL };
	static const struct page page = { EMBEDDED(timeline_html), EMBEDDED(timeline_css), modules };
	const struct sched_model *model = timeline->model;
	char *subject __free = page__subject(model->session->reader);
	struct json json;

	page__begin(&json, out);
	json__string(&json, "title", title ?: subject);
	json__unsigned(&json, "start", timeline__start(timeline));
	json__unsigned(&json, "length", min(model->now, timeline->window.last) - timeline__start(timeline));
	json__unsigned(&json, "cpuCount", sched_model__nr_cpus(model));
	timeline__put_tasks(timeline, &json);
	page__end(&json, &page);
}

struct error *timeline__run(const struct timeline_config *config, struct sched_model *model,
			    struct outbuf *out)
{
	struct timeline timeline __cleanup(timeline__exit) = {
		.consumer = { .interval = timeline__on_interval, .wakeup = timeline__on_wakeup },
		.model = model,
	};
	struct output_file file __cleanup(output_file__exit) = {};
	struct log *log = model->session->log;

	TRY(sched_model__parse_window(model, config->time, &timeline.window));
	TRY(picture_file__open(&file, config->output, model->session->reader->path, out));
	TRY(sched_model__run(model, &timeline.consumer));
	if (!timeline.nr_intervals)
		return error__new("%s has no scheduling to draw%s", reader__name(model->session->reader),
				  config->time ? " in the chosen time" : "");
	if (timeline.nr_intervals > MANY_INTERVALS)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("with %" PRIu64 " intervals, the page will be slow to open",
						  timeline.nr_intervals),
				       "Draw a part of the recording with --time."));

	timeline__write(&timeline, config->title, file.out);
	return picture_file__commit(&file, log);
}
