// SPDX-License-Identifier: GPL-2.0
#include "util/sched/caveats.h"

#include "lib/text.h"
#include "util/sched/simulator.h"

/* What touches less than this part of the wall time is not worth a word. */
#define TOLERANCE 0.1

/* Starting and joining threads takes a few handoffs. A queue takes more. */
#define MANY_FUTEX_HANDOFFS 10

void caveat_vec__exit(caveat_vec *caveats)
{
	vec__for_each(caveat, caveats)
		error__delete(*caveat);
	vec__exit(caveats);
}

static double plan__share(const struct plan *plan, u64 nsec)
{
	return (double)nsec / (double)max(plan->recorded.wall_time, 1);
}

static struct error *plan__check_sleeps(const struct plan *plan, enum sleep_reason reason)
{
	static const struct {
		const char *what, *hint;
	} texts[NR_SLEEP_REASONS] = {
		[SLEEP_BRIDGED] = { "in gaps where events are missing",
				    "Record all CPUs, with larger rings (-m) if events were lost." },
		[SLEEP_OUTSIDER] = { "waiting for tasks that are not replayed",
				     "'perf sched timehist -w' shows who woke it; --comms, --pid or --all adds them." },
		[SLEEP_SOFTIRQ] = { "waiting for soft interrupts, whose senders the recording lacks",
				    "If that is loopback traffic, record with this perf's 'perf sched record'." },
	};
	const struct plan_task *worst = plan->tasks.at;

	vec__for_each(planned, &plan->tasks) {
		if (planned->sleep_times[reason] > worst->sleep_times[reason])
			worst = planned;
	}
	if (plan__share(plan, worst->sleep_times[reason]) < TOLERANCE)
		return NULL;
	return error__hint(error__new("%s:%d spent %.0f%% of the time %s, and that time is kept as it was",
				      worst->task->comm, worst->task->tid,
				      100 * plan__share(plan, worst->sleep_times[reason]),
				      texts[reason].what),
			   "%s", texts[reason].hint);
}

static struct error *plan__check_calls(const struct plan *plan)
{
	u64 cpu_time = 0;

	vec__for_each(planned, &plan->tasks)
		cpu_time += planned->has_calls ? 0 : planned->cpu_time;
	if (plan->tasks.nr < 2 || (double)cpu_time < TOLERANCE * (double)plan->recorded.cpu_time)
		return NULL;
	return error__hint(
		error__new(
			"the recording lacks these tasks' system calls, so a task that found its input ready "
			"does not wait for it"),
		"Run the program under 'perf sched record', or record all tasks' with 'perf sched --calls record'.");
}

static struct error *plan__check_queues(const struct plan *plan)
{
	u64 nr = 0;

	vec__for_each(planned, &plan->tasks)
		nr += planned->nr_futex_handoffs;
	if (nr < MANY_FUTEX_HANDOFFS)
		return NULL;
	return error__hint(
		error__new(
			"threads met at locks or queues in memory, of which the kernel saw only the %" PRIu64
			" that made one wait",
			nr),
		"Each thread keeps the work that it did, and does not wait for an item that it found ready.");
}

/* The CPU time that a task used after the last point at which another is known to wait for it. */
static u64 plan_task__unawaited_time(const struct plan_task *planned)
{
	u64 awaited = 0;

	vec__for_each(step, &planned->steps)
		awaited = step->kind == STEP_WAKE ? step->cpu_time : awaited;
	return planned->cpu_time - min(awaited, planned->cpu_time);
}

static struct error *plan__check_joins(const struct plan *plan)
{
	vec__for_each(planned, &plan->tasks) {
		u64 unawaited = plan_task__unawaited_time(planned);

		if (planned->has_calls && planned->start_handoff != NO_HANDOFF &&
		    planned->task->phase == SCHED_DEAD && plan__share(plan, planned->end) < 1 - TOLERANCE &&
		    plan__share(plan, unawaited) >= TOLERANCE)
			return error__hint(
				error__new(
					"no task is seen to wait for the last %.0f ms of the work of %s:%d",
					(double)unawaited / NSEC_PER_MSEC, planned->task->comm,
					planned->task->tid),
				"A join, a queue in memory or the end of a pipe leaves no trace if the work is already done.");
	}
	return NULL;
}

static struct error *plan__check_pacing(const struct plan *plan)
{
	vec__for_each(planned, &plan->tasks) {
		double asleep = plan__share(plan, planned->sleep_times[SLEEP_TIMER]);

		if (asleep >= TOLERANCE && plan__share(plan, planned->cpu_time) >= TOLERANCE)
			return error__hint(
				error__new(
					"%s:%d spent %.0f%% of the time waiting for timers or devices, and that time is kept as it was",
					planned->task->comm, planned->task->tid, 100 * asleep),
				"If it sleeps until deadlines, faster work only makes its sleeps longer.");
	}
	return NULL;
}

static struct error *plan__check_ends(const struct plan *plan)
{
	u64 cpu_time = 0;

	vec__for_each(planned, &plan->tasks)
		cpu_time += planned->task->phase == SCHED_DEAD ? 0 : planned->cpu_time;
	if (2 * cpu_time <= plan->recorded.cpu_time)
		return NULL;
	return error__hint(error__new("most of the work is that of tasks which outlived the recording"),
			   "The wall time is what the recorded part of their work would take.");
}

/* A model that cannot tell what did happen is not to be trusted with what would. */
static struct error *plan__check_model(const struct plan *plan)
{
	struct task_figures *tasks __free = xcalloc(plan->tasks.nr, sizeof(*tasks));
	u32 nr_cpus = plan__nr_cpus(plan);
	struct run_figures figures;
	double ratio;

	plan__simulate(plan, nr_cpus, &figures, tasks);
	ratio = plan__share(plan, figures.wall_time);
	if (!plan->recorded.wall_time || (ratio > 1 - TOLERANCE && ratio < 1 + TOLERANCE))
		return NULL;
	return error__hint(
		error__new("with nothing changed, on %u CPU%s, the model takes %.0f%% of the recorded time",
			   nr_cpus, text__plural(nr_cpus), 100 * ratio),
		"Tasks that are not replayed, priorities, CPU sets or a cgroup's limit shaped the recording.");
}

void plan__find_caveats(const struct plan *plan, u32 most_cpus, bool has_speedups, caveat_vec *caveats)
{
	bool changes_order = has_speedups || most_cpus > plan__nr_cpus(plan);
	struct error *found[] = {
		plan__check_sleeps(plan, SLEEP_BRIDGED),
		plan__check_sleeps(plan, SLEEP_OUTSIDER),
		plan__check_sleeps(plan, SLEEP_SOFTIRQ),
		changes_order ? plan__check_calls(plan) : NULL,
		changes_order ? plan__check_queues(plan) : NULL,
		changes_order ? plan__check_joins(plan) : NULL,
		changes_order ? plan__check_pacing(plan) : NULL,
		plan__check_ends(plan),
		plan__check_model(plan),
	};

	array__for_each(caveat, found) {
		if (*caveat)
			vec__push(caveats, *caveat);
	}
}
