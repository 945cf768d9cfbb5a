// SPDX-License-Identifier: GPL-2.0
#include "util/sched/replay.h"

#include "lib/text.h"
#include "util/sched/player.h"

#define RULE "------------------------------------------------------------\n"

#define OPTION_STRUCT struct replay_config
const struct option replay_options[] = {
	OPT_U32('r', "repeat", repeat, "n", "replay this many times; 0 is until Ctrl-C (default: 10)"),
	OPT_LIST(0, "comms", choice.comms, "names", "replay only the tasks with these names"),
	OPT_CALLBACK(0, "pid", choice.pids, "pids", "replay only these processes, and what they fork",
		     option__id_set),
	OPT_END(),
};

void replay_config__exit(struct replay_config *config)
{
	string_vec__exit(&config->choice.comms);
	vec__exit(&config->choice.pids);
}

static double msec(u64 nsec)
{
	return (double)nsec / NSEC_PER_MSEC;
}

static void calibration__print(const struct calibration *calibration, struct outbuf *out)
{
	outbuf__printf(out, "run measurement overhead: %" PRIu64 " nsecs\n", calibration->run_overhead);
	outbuf__printf(out, "sleep measurement overhead: %" PRIu64 " nsecs\n", calibration->sleep_overhead);
	outbuf__printf(out, "the run test took %" PRIu64 " nsecs\n", calibration->run_test);
	outbuf__printf(out, "the sleep test took %" PRIu64 " nsecs\n", calibration->sleep_test);
}

static void plan__print(const struct plan *plan, struct outbuf *out)
{
	outbuf__printf(out, "nr_run_events:        %" PRIu64 "\n", plan->nr_runs);
	outbuf__printf(out, "nr_sleep_events:      %" PRIu64 "\n", plan->nr_blocks);
	outbuf__printf(out, "nr_wakeup_events:     %u\n", plan->nr_handoffs);
	outbuf__printf(out, "nr_bridged_events:    %" PRIu64 "\n", plan->nr_bridged);
	vec__for_each(planned, &plan->tasks)
		outbuf__printf(out, "task %6td (%20s:%10d), nr_events: %zu\n", planned - plan->tasks.at,
			       planned->task->comm, planned->task->tid, 2 * planned->steps.nr + 1);
	outbuf__puts(out, RULE);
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

/* `sum` is that of all the rounds. */
static void plan__print_comparison(const struct plan *plan, const struct run_figures *sum, u32 nr_rounds,
				   struct outbuf *out)
{
	const struct run_figures *recorded = &plan->recorded;

	outbuf__printf(out, RULE "%-24s %15s %15s %10s\n", "", "recorded", "replayed", "change");
	put_comparison("wall time", msec(recorded->wall_time), msec(sum->wall_time) / nr_rounds, out);
	put_comparison("CPU time", msec(recorded->cpu_time), msec(sum->cpu_time) / nr_rounds, out);
	put_comparison("mean wakeup latency", delays__mean_msec(&recorded->wakeups),
		       delays__mean_msec(&sum->wakeups), out);
	put_comparison("worst wakeup latency", msec(recorded->wakeups.worst), msec(sum->wakeups.worst), out);
}

static void plan__print_task_comparison(const struct plan *plan, const struct player *player, u32 nr_rounds,
					struct outbuf *out)
{
	outbuf__puts(out, "\nCPU time of each task:\n");
	vec__for_each(planned, &plan->tasks) {
		char *name __free = xasprintf("%s:%d", planned->task->comm, planned->task->tid);

		put_comparison(name, msec(planned->cpu_time),
			       msec(player__cpu_time(player, planned - plan->tasks.at)) / nr_rounds, out);
	}
}

struct error *replay__run(const struct replay_config *config, struct sched_model *model, struct outbuf *out,
			  int *signal)
{
	struct plan plan __cleanup(plan__exit) = {};
	struct player *player __cleanup(player__deletep) = NULL;
	struct run_figures round, sum = {};
	struct calibration calibration;
	u32 nr_rounds = 0;

	TRY(plan__init(&plan, model, &config->choice));
	if (plan.nr_bridged)
		log__warning(model->session->log,
			     "bridged %" PRIu64
			     " lost or unmatched event%s by sleeping for the recorded time",
			     plan.nr_bridged, text__plural(plan.nr_bridged));
	TRY(player__new(&plan, &calibration, &player));
	calibration__print(&calibration, out);
	plan__print(&plan, out);
	TRY(player__start_threads(player));

	while (!config->repeat || nr_rounds < config->repeat) {
		TRY(outbuf__flush(out));
		*signal = player__play(player, &round);
		if (*signal)
			break;
		nr_rounds++;
		sum.wall_time += round.wall_time;
		sum.cpu_time += round.cpu_time;
		delays__merge(&sum.wakeups, round.wakeups);
		outbuf__printf(out, "#%-3u: %.3f, ravg: %.2f, cpu: %.2f / %.2f\n", nr_rounds,
			       msec(round.wall_time), msec(sum.wall_time) / nr_rounds, msec(round.cpu_time),
			       msec(sum.cpu_time) / nr_rounds);
	}

	if (nr_rounds)
		plan__print_comparison(&plan, &sum, nr_rounds, out);
	if (nr_rounds && config->compares_tasks)
		plan__print_task_comparison(&plan, player, nr_rounds, out);
	return NULL;
}
