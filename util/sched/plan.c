// SPDX-License-Identifier: GPL-2.0
#include "util/sched/plan.h"

#include "lib/text.h"
#include "util/record/workload.h"
#include "util/sched/planner.h"

/* For a recording in which no task woke another on an idle CPU. */
#define USUAL_IDLE_DELAY (10 * NSEC_PER_USEC)
#define MAX_IDLE_DELAYS 10000

static void plan_task__add_step(struct plan_task *planned, struct plan_step step)
{
	/* Time that was not charged yet is an estimate, which the next charge may take back. */
	if (planned->steps.nr)
		step.cpu_time = max(step.cpu_time, vec__last(&planned->steps).cpu_time);
	vec__push(&planned->steps, step);
}

u32 planner__mark(struct planner *planner, const struct sched_task *task, u64 time)
{
	u32 handoff = planner->handoffs.nr;

	vec__push(&planner->handoffs, (struct handoff){ .waker = task->index });
	plan_task__add_step(planner__task(planner, task),
			    (struct plan_step){ .kind = STEP_WAKE,
						.handoff = handoff,
						.cpu_time = sched_task__cpu_time(task, time) });
	return handoff;
}

size_t planner__need(struct planner *planner, const struct sched_task *task, u64 time, u32 handoff)
{
	struct plan_task *planned = planner__task(planner, task);

	plan_task__add_step(planned, (struct plan_step){ .kind = STEP_WAIT,
							 .handoff = handoff,
							 .was_ready = true,
							 .cpu_time = sched_task__cpu_time(task, time) });
	return planned->steps.nr - 1;
}

static void planner__on_wakeup(struct sched_consumer *consumer, const struct sched_wakeup *wakeup)
{
	struct planner *planner = container_of(consumer, struct planner, consumer);
	const struct sched_task *waker = wakeup->waker;
	struct plan_task *planned;
	u32 handoff = NO_HANDOFF;

	planner__see_wakeup(planner, wakeup);
	if (waker && waker != wakeup->task)
		handoff = planner__mark(planner, waker, wakeup->at.time);
	planned = planner__task(planner, wakeup->task);
	planned->last_handoff = handoff;
	planned->woken_by_softirq =
		wakeup->in_softirq && !planner->calls.model->decoder.has[SCHED_EVENT_PACKET];
}

static void planner__on_switch(struct sched_consumer *consumer, const struct sched_switch *change)
{
	struct planner *planner = container_of(consumer, struct planner, consumer);
	const struct sched_task *next = change->next;

	planner__task(planner, change->at.current)->prio = min(change->prio, LAST_PRIO);
	if (sched_task__is_idle(change->at.current) && next->absence.has_delay &&
	    planner__task(planner, next)->last_handoff && planner->idle_delays.nr < MAX_IDLE_DELAYS)
		vec__push(&planner->idle_delays, next->absence.delay);
}

static void planner__on_fork(struct sched_consumer *consumer, const struct sched_moment *at,
			     const struct sched_task *child)
{
	planner__see_fork(container_of(consumer, struct planner, consumer), at, child);
}

static void planner__on_call(struct sched_consumer *consumer, const struct sched_moment *at,
			     const struct sched_call *call)
{
	struct planner *planner = container_of(consumer, struct planner, consumer);

	/* Another recorder may be starting a command too, but the calls are those of this one's. */
	if (!at->current->parent && text__equals(at->current->comm, WORKLOAD_COMM))
		planner->command = at->current;
	planner__see_call(planner, at, call);
}

static bool sched_interval__has_wakeup(const struct sched_interval *interval)
{
	return interval->cause == SCHED_CAUSE_WAKEUP || interval->cause == SCHED_CAUSE_EARLY_WAKEUP;
}

/* For a sleep, or for a stretch in which it is not known what the task did. */
static void plan_task__add_block(struct plan_task *planned, const struct sched_interval *interval)
{
	bool was_woken = interval->phase != SCHED_WAITING && sched_interval__has_wakeup(interval);
	bool is_bridged = !was_woken || interval->phase == SCHED_UNKNOWN;
	enum sleep_reason reason = planned->woken_by_softirq ? SLEEP_SOFTIRQ : SLEEP_TIMER;

	plan_task__add_step(planned,
			    (struct plan_step){ .kind = STEP_WAIT,
						.handoff = was_woken ? planned->last_handoff : NO_HANDOFF,
						.reason = is_bridged ? SLEEP_BRIDGED : reason,
						.cpu_time = interval->task->cpu_time,
						.duration = interval->end - interval->start });
	planned->nr_bridged += is_bridged;
}

static void planner__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	struct planner *planner = container_of(consumer, struct planner, consumer);
	struct plan_task *planned = planner__task(planner, interval->task);

	if (sched_task__is_idle(interval->task) || (interval->is_cut && interval->phase != SCHED_RUNNING))
		return;
	if (!planned->task) {
		planned->task = interval->task;
		planned->start = interval->start;
		planned->prio = DEFAULT_PRIO;
		if (!planner->command && !planned->task->parent &&
		    text__equals(planned->task->comm, WORKLOAD_COMM))
			planner->command = planned->task;
		if (interval->phase == SCHED_WAITING && !interval->is_guessed)
			planned->start_handoff = planned->last_handoff;
	}

	if (interval->phase == SCHED_RUNNING) {
		planned->end = interval->end;
		planned->nr_steps_run = planned->steps.nr;
		if (interval->start < planned->cpu_class_since)
			cpu_map__exit(&planned->cpus);
		if (!cpu_map__has(&planned->cpus, interval->cpu))
			cpu_map__add(&planned->cpus, interval->cpu);
	} else if (interval->phase != SCHED_WAITING || interval->is_guessed) {
		plan_task__add_block(planned, interval);
	} else if (sched_interval__has_wakeup(interval)) {
		delays__add(&planned->wakeups, interval->end - interval->start);
	}
}

static void planner__choose(struct planner *planner, const struct sched_model *model,
			    const struct plan_choice *choice, const struct sched_task *command)
{
	VEC(bool) has_pid __cleanup(vec__exit) = {};

	/* A parent comes before its children. */
	vec__for_each(entry, &model->tasks.all) {
		const struct sched_task *task = *entry;
		bool has_run = vec__slot(&planner->tasks, task->index)->end;

		vec__push(&has_pid, (command ? task == command : id_set__admits(&choice->pids, task->tid)) ||
					    id_set__has(&choice->pids, task->pid) ||
					    (task->parent && has_pid.at[task->parent->index]));
		vec__push(&planner->is_chosen,
			  has_run && vec__last(&has_pid) &&
				  (!choice->comms.nr || string_vec__has(&choice->comms, task->comm)));
	}
}

/* Keeps a handoff that a chosen task waits for, if its waker is chosen too, and returns its new number. */
static u32 planner__keep_handoff(struct planner *planner, struct plan *plan, u32 index)
{
	struct handoff *handoff = &planner->handoffs.at[index];

	if (index != NO_HANDOFF && !handoff->number && planner->is_chosen.at[handoff->waker])
		handoff->number = ++plan->nr_handoffs;
	return handoff->number;
}

static void planner__on_bytes(void *context, const struct stream_transfer *read,
			      const struct stream_transfer *write)
{
	struct planner *planner = context;

	planner->tasks.at[read->task].steps.at[read->step].handoff = write->handoff;
}

/* A wait for anything outside the plan becomes a sleep. */
static void planner__resolve_waits(struct planner *planner, struct plan *plan, struct plan_task *planned)
{
	planned->start_handoff = planner__keep_handoff(planner, plan, planned->start_handoff);
	vec__for_each(step, &planned->steps) {
		if (step->kind != STEP_WAIT)
			continue;

		/* What the task waited for after its last run led to nothing. */
		if ((size_t)(step - planned->steps.at) >= planned->nr_steps_run)
			*step = (struct plan_step){ .kind = STEP_WAIT, .was_ready = true };
		if (step->handoff != NO_HANDOFF)
			step->reason = SLEEP_OUTSIDER;
		step->handoff = planner__keep_handoff(planner, plan, step->handoff);
		if (step->handoff == NO_HANDOFF && !step->was_ready) {
			step->kind = STEP_SLEEP;
			planned->sleep_times[step->reason] += step->duration;
		}
	}
}

/* Drops the wakeups that nothing in the plan waits for, and the waits for what is not in it. */
static void planner__drop_unused_steps(const struct planner *planner, struct plan_task *planned)
{
	size_t nr = 0;

	vec__for_each(step, &planned->steps) {
		if (step->kind == STEP_WAKE)
			step->handoff = planner->handoffs.at[step->handoff].number;
		if (step->kind == STEP_SLEEP || step->handoff != NO_HANDOFF)
			planned->steps.at[nr++] = *step;
	}
	planned->steps.nr = nr;
}

/* A task whose calls are not known has a CPU set of its own. */
static void planner__find_cpu_sets(struct planner *planner, struct plan *plan)
{
	vec__for_each(planned, &plan->tasks) {
		planned->cpu_class = planned->cpu_class ?: ++planner->calls.nr_cpu_classes;
		cpu_map__add_all(vec__slot(&plan->cpu_sets, planned->cpu_class), &planned->cpus);
	}
}

static int compare_delays(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

static u64 planner__idle_delay(struct planner *planner)
{
	u64_vec *delays = &planner->idle_delays;

	vec__sort(delays, compare_delays);
	return delays->nr ? delays->at[delays->nr / 2] : USUAL_IDLE_DELAY;
}

static void plan__sum_up(struct plan *plan)
{
	u64 start = UINT64_MAX;

	vec__for_each(planned, &plan->tasks)
		start = min(start, planned->start);
	vec__for_each(planned, &plan->tasks) {
		planned->start -= start;
		planned->end -= start;
		planned->cpu_time = planned->task->cpu_time;
		plan->recorded.wall_time = max(plan->recorded.wall_time, planned->end);
		plan->recorded.cpu_time += planned->cpu_time;
		delays__merge(&plan->recorded.wakeups, planned->wakeups);
		cpu_map__add_all(&plan->cpus, &planned->cpus);
		plan->nr_bridged += planned->nr_bridged;
		plan->nr_runs += planned->steps.nr + 1;
		vec__for_each(step, &planned->steps) {
			step->cpu_time = min(step->cpu_time, planned->cpu_time);
			plan->nr_blocks += step->kind != STEP_WAKE && !step->was_ready;
		}
	}
}

static bool plan__has_name(const struct plan *plan, const char *comm)
{
	vec__for_each(planned, &plan->tasks) {
		if (text__equals(planned->task->comm, comm))
			return true;
	}
	return false;
}

static void plan_task__exit(struct plan_task *planned)
{
	vec__exit(&planned->steps);
	cpu_map__exit(&planned->cpus);
}

static void planner__exit(struct planner *planner)
{
	vec__for_each(planned, &planner->tasks)
		plan_task__exit(planned);
	vec__exit(&planner->tasks);
	vec__exit(&planner->idle_delays);
	calls__exit(&planner->calls);
	vec__exit(&planner->handoffs);
	vec__exit(&planner->is_chosen);
}

struct error *plan__init(struct plan *plan, struct sched_model *model, const struct plan_choice *choice)
{
	struct planner planner __cleanup(planner__exit) = {
		.consumer = { .interval = planner__on_interval,
			      .wakeup = planner__on_wakeup,
			      .context_switch = planner__on_switch,
			      .fork = planner__on_fork,
			      .call = planner__on_call },
	};

	*plan = (struct plan){ .keeps_priorities = choice->keeps_priorities };
	calls__init(&planner.calls, model);
	vec__push(&planner.handoffs, (struct handoff){}); /* NO_HANDOFF */
	TRY(sched_model__run(model, &planner.consumer));

	/* A command that only sleeps is there to time a recording of the others. */
	if (choice->prefers_command && !choice->comms.nr && !choice->pids.nr && planner.command &&
	    !text__equals(planner.command->comm, "sleep"))
		plan->command = planner.command;
	planner__choose(&planner, model, choice, plan->command);
	streams__match(&planner.calls.streams, planner__on_bytes, &planner);
	for (size_t i = 0; i < planner.is_chosen.nr; i++) {
		if (!planner.is_chosen.at[i])
			continue;
		planner__resolve_waits(&planner, plan, &planner.tasks.at[i]);
		vec__push(&plan->tasks, planner.tasks.at[i]);
		planner.tasks.at[i] = (struct plan_task){};
	}
	if (!plan->tasks.nr)
		return error__hint(error__new("there is no task to replay"),
				   "'perf sched latency -p' lists the names and ids of the tasks that ran.");
	vec__for_each(comm, &choice->comms) {
		if (!plan__has_name(plan, *comm))
			log__warning(model->session->log, "--comms: no task to replay is named '%s'", *comm);
	}
	vec__for_each(planned, &plan->tasks)
		planner__drop_unused_steps(&planner, planned);
	plan__sum_up(plan);
	plan->idle_delay = planner__idle_delay(&planner);
	if (choice->keeps_cpu_sets)
		planner__find_cpu_sets(&planner, plan);
	return NULL;
}

void plan__exit(struct plan *plan)
{
	vec__for_each(planned, &plan->tasks)
		plan_task__exit(planned);
	vec__exit(&plan->tasks);
	vec__for_each(set, &plan->cpu_sets)
		cpu_map__exit(set);
	vec__exit(&plan->cpu_sets);
	cpu_map__exit(&plan->cpus);
}

struct error *plan__speed_up(struct plan *plan, const char *comm, double factor)
{
	if (!plan__has_name(plan, comm))
		return error__hint(error__new("--speedup: no task to replay is named '%s'", comm),
				   "'perf sched latency' lists the names, which have at most 15 bytes.");
	vec__for_each(planned, &plan->tasks) {
		if (!text__equals(planned->task->comm, comm))
			continue;
		if ((double)planned->cpu_time / factor > (double)INT64_MAX / (double)plan->tasks.nr)
			return error__new("--speedup: '%s' would take too long", comm);
		planned->cpu_time = (u64)((double)planned->cpu_time / factor);
		vec__for_each(step, &planned->steps)
			step->cpu_time = (u64)((double)step->cpu_time / factor);
	}
	return NULL;
}
