// SPDX-License-Identifier: GPL-2.0
#include "util/sched/replay-output.h"

#include "lib/json.h"

#define BAR_WIDTH 30

void replay_results__exit(replay_results *results)
{
	vec__for_each(result, results)
		free(result->tasks);
	vec__exit(results);
}

static void put_comparison(const char *what, double recorded, double replayed, struct outbuf *out)
{
	outbuf__printf(out, "%-24s %12.3f ms %12.3f ms", what, recorded, replayed);
	if (recorded > 0)
		outbuf__printf(out, " %+9.1f%%", 100 * (replayed - recorded) / recorded);
	outbuf__putc(out, '\n');
}

static double delays__mean_msec(const struct delays *delays)
{
	return delays->nr ? msec(delays->total) / (double)delays->nr : 0;
}

void plan__print_comparison(const struct plan *plan, const struct replay_result *result, const char *heading,
			    bool by_task, struct outbuf *out)
{
	const struct run_figures *recorded = &plan->recorded, *figures = &result->figures;

	outbuf__printf(out, REPLAY_RULE "%-24s %15s %15s %10s\n", "", "recorded", heading, "change");
	put_comparison("wall time", msec(recorded->wall_time), msec(figures->wall_time), out);
	put_comparison("CPU time", msec(recorded->cpu_time), msec(figures->cpu_time), out);
	put_comparison("mean wakeup latency", delays__mean_msec(&recorded->wakeups),
		       delays__mean_msec(&figures->wakeups), out);
	put_comparison("worst wakeup latency", msec(recorded->wakeups.worst), msec(figures->wakeups.worst),
		       out);
	if (!by_task)
		return;

	outbuf__puts(out, "\nCPU time of each task:\n");
	vec__for_each(planned, &plan->tasks) {
		char *name __free = xasprintf("%s:%d", planned->task->comm, planned->task->tid);

		put_comparison(name, msec(planned->task->cpu_time),
			       msec(result->tasks[planned - plan->tasks.at].cpu_time), out);
	}
}

void plan__print_curve(const struct plan *plan, const replay_results *results, struct outbuf *out)
{
	u64 longest = 1;

	vec__for_each(result, results)
		longest = max(longest, result->figures.wall_time);
	outbuf__printf(out, REPLAY_RULE "%8s %15s %10s %10s\n", "CPUs", "wall time", "speedup", "busy");
	outbuf__printf(out, "%8s %12.3f ms\n", "recorded", msec(plan->recorded.wall_time));
	vec__for_each(result, results) {
		double wall = (double)max(result->figures.wall_time, 1);

		outbuf__printf(out, "%8u %12.3f ms %9.2fx %9.0f%%  ", result->nr_cpus,
			       msec(result->figures.wall_time), (double)plan->recorded.wall_time / wall,
			       100 * (double)result->figures.cpu_time / wall / result->nr_cpus);
		outbuf__repeat(out, '#', max((s64)(BAR_WIDTH * wall / (double)longest), 1));
		outbuf__putc(out, '\n');
	}
}

static void json__msec(struct json *json, const char *key, u64 nsec)
{
	json__begin_value(json, key);
	outbuf__printf(json->out, "%.3f", msec(nsec));
}

static void plan__put_result(const struct plan *plan, const struct replay_result *result, struct json *json)
{
	json__unsigned(json, "cpus", result->nr_cpus);
	json__msec(json, "wall_ms", result->figures.wall_time);
	json__msec(json, "cpu_ms", result->figures.cpu_time);
	json__begin_array(json, "tasks");
	vec__for_each(planned, &plan->tasks) {
		const struct task_figures *figures = &result->tasks[planned - plan->tasks.at];

		json__begin_object(json, NULL);
		json__string(json, "comm", planned->task->comm);
		json__signed(json, "pid", planned->task->pid);
		json__signed(json, "tid", planned->task->tid);
		json__msec(json, "cpu_ms", figures->cpu_time);
		json__msec(json, "wait_ms", figures->wait_time);
		json__msec(json, "end_ms", figures->end);
		json__end_object(json);
	}
	json__end_array(json);
}

void plan__print_json(const struct plan *plan, const replay_results *results, bool is_simulated,
		      const caveat_vec *caveats, struct outbuf *out)
{
	struct json json = { .out = out };

	json__begin_object(&json, NULL);
	json__bool(&json, "simulated", is_simulated);
	json__msec(&json, "recorded_wall_ms", plan->recorded.wall_time);
	plan__put_result(plan, results->at, &json);
	if (results->nr > 1) {
		json__begin_array(&json, "curve");
		vec__for_each(result, results) {
			json__begin_object(&json, NULL);
			plan__put_result(plan, result, &json);
			json__end_object(&json);
		}
		json__end_array(&json);
	}
	json__begin_array(&json, "caveats");
	vec__for_each(caveat, caveats)
		json__string(&json, NULL, (*caveat)->message);
	json__end_array(&json);
	json__end_object(&json);
	outbuf__putc(out, '\n');
}
