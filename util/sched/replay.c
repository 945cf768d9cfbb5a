// SPDX-License-Identifier: GPL-2.0
#include "util/sched/replay.h"

#include <sched.h>
#include <unistd.h>

#include "lib/text.h"
#include "util/sched/player.h"
#include "util/sched/replay-output.h"
#include "util/sched/simulator.h"

#define MIN_SPEEDUP 0.001
#define MAX_CURVE_POINTS 1024

static struct error *parse_speedups(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec items __cleanup(string_vec__exit) = {};
	struct replay_config *config = container_of(field, struct replay_config, speedups);

	text__split(arg, ",", &items);
	if (!items.nr)
		return error__usage("the list is empty");
	vec__for_each(item, &items) {
		const char *equals = strrchr(*item, '=');
		double factor;

		if (!equals || equals == *item || !text__to_double(equals + 1, &factor) ||
		    !(factor >= MIN_SPEEDUP))
			return error__hint(error__usage("'%s' is not a name, '=' and a factor of at least %g",
							*item, MIN_SPEEDUP),
					   "gzip=2 halves the CPU time of gzip, and gzip=0.5 doubles it.");
		vec__push(&config->speedups, (struct speedup){ xstrndup(*item, equals - *item), factor });
	}
	return NULL;
}

static struct error *parse_cpu_counts(void *field, const char *arg, bool negated)
{
	id_set ranges __cleanup(vec__exit) = {};
	u32_vec *counts = field;

	TRY(option__id_set(&ranges, arg, negated));
	vec__for_each(range, &ranges) {
		if (range->first < 1 || range->last > MAX_SIMULATED_CPUS)
			return error__usage("a number of CPUs is between 1 and %d", MAX_SIMULATED_CPUS);
		for (s64 count = range->first; count <= range->last; count++)
			vec__push(counts, count);
	}
	return counts->nr > MAX_CURVE_POINTS ? error__usage("at most %d values fit", MAX_CURVE_POINTS) : NULL;
}

#define OPTION_STRUCT struct replay_config
const struct option replay_options[] = {
	OPT_U32('r', "repeat", repeat, "n", "replay this many times; 0 is until Ctrl-C (default: 10)"),
	OPT_LIST(0, "comms", choice.comms, "names", "replay only the tasks with these names"),
	OPT_CALLBACK(0, "pid", choice.pids, "pids", "replay only these processes, and what they fork",
		     option__id_set),
	OPT_BOOL(0, "all", wants_all, "predict for all tasks, and not only for the recorded command"),
	OPT_BOOL(0, "simulate", simulates, "use a model of the scheduler, and not threads"),
	OPT_CALLBACK(0, "cpus", cpu_counts, "counts", "simulate this many CPUs; a list gives a scaling curve",
		     parse_cpu_counts),
	OPT_CALLBACK(0, "speedup", speedups, "comm=factor", "divide the CPU time of the tasks with this name",
		     parse_speedups),
	OPT_BOOL(0, "priorities", choice.keeps_priorities, "give each task its recorded priority"),
	OPT_BOOL(0, "affinity", choice.keeps_cpu_sets, "keep each task to its recorded CPUs"),
	OPT_BOOL(0, "json", prints_json, "print the result as one JSON object"),
	OPT_END(),
};

void replay_config__exit(struct replay_config *config)
{
	string_vec__exit(&config->choice.comms);
	vec__exit(&config->choice.pids);
	vec__exit(&config->cpu_counts);
	vec__for_each(speedup, &config->speedups)
		free(speedup->comm);
	vec__exit(&config->speedups);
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
	outbuf__puts(out, REPLAY_RULE);
}

static u32 nr_usable_cpus(void)
{
	cpu_set_t set;

	return sched_getaffinity(0, sizeof(set), &set) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&set);
}

/* There is no result unless a round was played to its end. */
static struct error *replay__play(const struct replay_config *config, const struct plan *plan,
				  struct log *log, struct outbuf *out, replay_results *results, int *signal)
{
	struct player *player __cleanup(player__deletep) = NULL;
	struct replay_result result = { .nr_cpus = nr_usable_cpus() };
	struct run_figures round, *sum = &result.figures;
	struct calibration calibration;
	u32 nr_rounds = 0;

	TRY(player__new(plan, &calibration, &player));
	if (!config->prints_json) {
		calibration__print(&calibration, out);
		plan__print(plan, out);
	}
	TRY(player__start_threads(player));
	log__error(log, LOG_LEVEL_WARNING, player__refusals(player));

	while (!config->repeat || nr_rounds < config->repeat) {
		TRY(outbuf__flush(out));
		*signal = player__play(player, &round);
		if (*signal)
			break;
		nr_rounds++;
		sum->wall_time += round.wall_time;
		sum->cpu_time += round.cpu_time;
		delays__merge(&sum->wakeups, round.wakeups);
		if (!config->prints_json)
			outbuf__printf(out, "#%-3u: %.3f, ravg: %.2f, cpu: %.2f / %.2f\n", nr_rounds,
				       msec(round.wall_time), msec(sum->wall_time) / nr_rounds,
				       msec(round.cpu_time), msec(sum->cpu_time) / nr_rounds);
	}
	if (!nr_rounds)
		return NULL;

	sum->wall_time /= nr_rounds;
	sum->cpu_time /= nr_rounds;
	result.tasks = xcalloc(plan->tasks.nr, sizeof(*result.tasks));
	for (size_t i = 0; i < plan->tasks.nr; i++) {
		struct task_figures total = player__totals(player, i);

		result.tasks[i] = (struct task_figures){ total.cpu_time / nr_rounds,
							 total.wait_time / nr_rounds, total.end / nr_rounds };
	}
	vec__push(results, result);
	return NULL;
}

static void replay__simulate(const struct replay_config *config, const struct plan *plan,
			     replay_results *results)
{
	for (size_t i = 0; i < max(config->cpu_counts.nr, 1); i++) {
		struct replay_result *result = vec__add(results);

		result->nr_cpus = config->cpu_counts.nr ? config->cpu_counts.at[i] : plan__nr_cpus(plan);
		result->tasks = xcalloc(plan->tasks.nr, sizeof(*result->tasks));
		plan__simulate(plan, result->nr_cpus, &result->figures, result->tasks);
	}
}

static void replay__print_simulation(const struct replay_config *config, const struct plan *plan,
				     const replay_results *results, struct outbuf *out)
{
	outbuf__printf(out, "simulated %zu task%s", plan->tasks.nr, text__plural(plan->tasks.nr));
	if (plan->command)
		outbuf__printf(out, " of the command %s:%d", plan->command->comm, plan->command->tid);
	if (results->nr == 1)
		outbuf__printf(out, " on %u CPU%s", results->at->nr_cpus, text__plural(results->at->nr_cpus));
	outbuf__printf(out, ", recorded on %zu\n", cpu_map__nr(&plan->cpus));
	if (results->nr == 1)
		plan__print_comparison(plan, results->at, "predicted", config->compares_tasks, out);
	else
		plan__print_curve(plan, results, out);
}

struct error *replay__run(const struct replay_config *config, struct sched_model *model, struct outbuf *out,
			  int *signal)
{
	bool simulates = config->simulates || config->cpu_counts.nr;
	bool predicts = simulates || config->speedups.nr;
	struct plan plan __cleanup(plan__exit) = {};
	replay_results results __cleanup(replay_results__exit) = {};
	caveat_vec caveats __cleanup(caveat_vec__exit) = {};
	struct plan_choice choice = config->choice;
	struct log *log = model->session->log;
	u32 most_cpus = 0;

	if (config->wants_all && (choice.comms.nr || choice.pids.nr))
		return error__usage("--all excludes --comms and --pid");
	choice.prefers_command = predicts && !config->wants_all;
	TRY(plan__init(&plan, model, &choice));
	if (plan.nr_bridged)
		log__warning(log,
			     "bridged %" PRIu64
			     " lost or unmatched event%s by sleeping for the recorded time",
			     plan.nr_bridged, text__plural(plan.nr_bridged));

	vec__for_each(count, &config->cpu_counts)
		most_cpus = max(most_cpus, *count);
	if (predicts)
		plan__find_caveats(&plan, most_cpus, config->speedups.nr, &caveats);
	vec__for_each(speedup, &config->speedups)
		TRY(plan__speed_up(&plan, speedup->comm, speedup->factor));

	if (simulates)
		replay__simulate(config, &plan, &results);
	else
		TRY(replay__play(config, &plan, log, out, &results, signal));
	if (!results.nr)
		return NULL;

	if (config->prints_json)
		plan__print_json(&plan, &results, simulates, &caveats, out);
	else if (simulates)
		replay__print_simulation(config, &plan, &results, out);
	else
		plan__print_comparison(&plan, results.at, "replayed", config->compares_tasks, out);
	TRY(outbuf__flush(out));
	vec__for_each(caveat, &caveats)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("the prediction may be off: %s", (*caveat)->message), "%s",
				       (*caveat)->hint));
	return NULL;
}
