// SPDX-License-Identifier: GPL-2.0
/* The tasks' intervals, wakeups and migrations, as timeline-lanes.js reads them. */
#include "util/pages/timeline.h"

#include "lib/text.h"
#include "util/pages/page.h"
#include "util/pages/timeline-lanes.h"

DECLARE_EMBEDDED(timeline_html);
DECLARE_EMBEDDED(timeline_css);
DECLARE_EMBEDDED(timeline_lanes_js);
DECLARE_EMBEDDED(timeline_text_js);
DECLARE_EMBEDDED(timeline_panel_js);
DECLARE_EMBEDDED(timeline_arrows_js);
DECLARE_EMBEDDED(timeline_canvas_js);
DECLARE_EMBEDDED(timeline_js);

/* With more, a browser takes many seconds to open the page. */
#define MANY_INTERVALS 3000000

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

/* A row starts with the time since the last, so its numbers are short, and exact as doubles. */
#define put_row(json, last_time, time, ...)                                         \
	do {                                                                        \
		const s64 values_[] = { (s64)((time) - (last_time)), __VA_ARGS__ }; \
		array__for_each(value_, values_)                                    \
			json__signed(json, NULL, *value_);                          \
		(last_time) = (time);                                               \
	} while (0)

static void task_lane__put_rows(const struct task_lane *lane, u64 start, struct json *json)
{
	u64 last = start;

	json__begin_array(json, "intervals");
	vec__for_each(each, &lane->intervals)
		put_row(json, last, each->start, (s64)(each->end - each->start), each->phase, each->flags,
			each->detail);
	json__end_array(json);

	last = start;
	json__begin_array(json, "wakeups");
	vec__for_each(each, &lane->wakeups)
		put_row(json, last, each->time, each->waker ? (s64)each->waker->index : -1, each->cpu);
	json__end_array(json);

	last = start;
	json__begin_array(json, "migrations");
	vec__for_each(each, &lane->migrations)
		put_row(json, last, each->time, each->from_cpu, each->to_cpu, each->is_of_wakeup);
	json__end_array(json);
}

static void timeline__put_tasks(const struct timeline *timeline, struct json *json)
{
	json__begin_array(json, "tasks");
	vec__for_each(lane, &timeline->tasks) {
		const struct sched_task *task = timeline__task(timeline, lane);

		/* A task without intervals in the chosen time may still have woken one that has. */
		if (sched_task__is_idle(task))
			continue;
		json__begin_object(json, NULL);
		json__unsigned(json, "id", task->index);
		json__string(json, "name", task->comm);
		json__signed(json, "pid", task->pid);
		json__signed(json, "tid", task->tid);
		task_lane__put_rows(lane, timeline->start, json);
		json__end_object(json);
	}
	json__end_array(json);
}

static void timeline__put_gaps(const struct timeline *timeline, struct json *json)
{
	json__begin_array(json, "gaps");
	vec__for_each(lane, &timeline->cpus) {
		u64 last = timeline->start;

		json__begin_array(json, NULL);
		vec__for_each(gap, &lane->gaps)
			put_row(json, last, gap->start, (s64)(gap->end - gap->start));
		json__end_array(json);
	}
	json__end_array(json);
}

static void timeline__write(const struct timeline *timeline, const char *title, struct outbuf *out)
{
	static const char *const modules[] = { EMBEDDED(timeline_lanes_js),
					       EMBEDDED(timeline_text_js),
					       EMBEDDED(timeline_panel_js),
					       EMBEDDED(timeline_arrows_js),
					       EMBEDDED(timeline_canvas_js),
					       EMBEDDED(timeline_js),
					       NULL };
	static const struct page page = { EMBEDDED(timeline_html), EMBEDDED(timeline_css), modules };
	char *subject __free = page__subject(timeline->model->session->reader);
	struct json json;

	page__begin(&json, out);
	json__string(&json, "title", title ?: subject);
	json__unsigned(&json, "startSeconds", timeline->start / NSEC_PER_SEC);
	json__unsigned(&json, "startNanoseconds", timeline->start % NSEC_PER_SEC);
	json__unsigned(&json, "length", timeline->end - timeline->start);
	timeline__put_gaps(timeline, &json);
	timeline__put_tasks(timeline, &json);
	page__end(&json, &page);
}

struct error *timeline__run(const struct timeline_config *config, struct sched_model *model,
			    struct outbuf *out)
{
	struct timeline timeline __cleanup(timeline__exit) = {};
	struct output_file file __cleanup(output_file__exit) = {};
	struct log *log = model->session->log;

	TRY(picture_file__open(&file, config->output, model->session->reader->path, out));
	TRY(timeline__collect(&timeline, model, config->time));
	if (timeline.nr_intervals > MANY_INTERVALS)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("with %" PRIu64 " intervals, the page will be slow to open",
						  timeline.nr_intervals),
				       "Draw a part of the recording with --time."));

	timeline__write(&timeline, config->title, file.out);
	return picture_file__commit(&file, log);
}
