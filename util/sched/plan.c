// SPDX-License-Identifier: GPL-2.0
#include "util/sched/plan.h"

#include "lib/text.h"

/* One task's wakeup of another. */
struct handoff {
	u32 waker;
	u32 number; /* in the finished plan, or NO_HANDOFF if it is left out */
};

/* Which tasks are chosen depends on their last names, so all are planned first. */
struct planner {
	struct sched_consumer consumer;
	VEC(struct plan_task) tasks; /* by task index */
	VEC(struct handoff) handoffs;
	VEC(bool) is_chosen; /* by task index */
};

static void plan_task__add_step(struct plan_task *planned, struct plan_step step)
{
	/* Time that was not charged yet is an estimate, which the next charge may take back. */
	if (planned->steps.nr)
		step.cpu_time = max(step.cpu_time, vec__last(&planned->steps).cpu_time);
	vec__push(&planned->steps, step);
}

static void planner__on_wakeup(struct sched_consumer *consumer, const struct sched_wakeup *wakeup)
{
	struct planner *planner = container_of(consumer, struct planner, consumer);
	const struct sched_task *waker = wakeup->waker;
	u32 handoff = NO_HANDOFF;

	if (waker && waker != wakeup->task) {
		handoff = planner->handoffs.nr;
		vec__push(&planner->handoffs, (struct handoff){ .waker = waker->index });
		plan_task__add_step(
			vec__slot(&planner->tasks, waker->index),
			(struct plan_step){ .kind = STEP_WAKE,
					    .handoff = handoff,
					    .cpu_time = sched_task__cpu_time(waker, wakeup->at.time) });
	}
	vec__slot(&planner->tasks, wakeup->task->index)->last_handoff = handoff;
}

static bool sched_interval__has_wakeup(const struct sched_interval *interval)
{
	return interval->cause == SCHED_CAUSE_WAKEUP || interval->cause == SCHED_CAUSE_EARLY_WAKEUP;
}

/* For a sleep, or for a stretch in which it is not known what the task did. */
static void plan_task__add_block(struct plan_task *planned, const struct sched_interval *interval)
{
	bool was_woken = interval->phase != SCHED_WAITING && sched_interval__has_wakeup(interval);

	plan_task__add_step(planned,
			    (struct plan_step){ .kind = STEP_WAIT,
						.handoff = was_woken ? planned->last_handoff : NO_HANDOFF,
						.cpu_time = interval->task->cpu_time,
						.duration = interval->end - interval->start });
	planned->nr_bridged += !was_woken || interval->phase == SCHED_UNKNOWN;
}

static void planner__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	struct planner *planner = container_of(consumer, struct planner, consumer);
	struct plan_task *planned = vec__slot(&planner->tasks, interval->task->index);

	if (sched_task__is_idle(interval->task) || (interval->is_cut && interval->phase != SCHED_RUNNING))
		return;
	if (!planned->task) {
		planned->task = interval->task;
		planned->start = interval->start;
		if (interval->phase == SCHED_WAITING && !interval->is_guessed)
			planned->start_handoff = planned->last_handoff;
	}

	if (interval->phase == SCHED_RUNNING) {
		planned->end = interval->end;
		planned->nr_steps_run = planned->steps.nr;
	} else if (interval->phase != SCHED_WAITING || interval->is_guessed) {
		plan_task__add_block(planned, interval);
	} else if (sched_interval__has_wakeup(interval)) {
		delays__add(&planned->wakeups, interval->end - interval->start);
	}
}

static void planner__choose(struct planner *planner, const struct sched_model *model,
			    const struct plan_choice *choice)
{
	VEC(bool) has_pid __cleanup(vec__exit) = {};

	/* A parent comes before its children. */
	vec__for_each(entry, &model->tasks.all) {
		const struct sched_task *task = *entry;
		bool has_run = vec__slot(&planner->tasks, task->index)->end;

		vec__push(&has_pid, id_set__admits(&choice->pids, task->tid) ||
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

/* A wait for anything outside the plan becomes a sleep. */
static void planner__resolve_waits(struct planner *planner, struct plan *plan, struct plan_task *planned)
{
	/* What the task waited for after its last run led to nothing. */
	planned->steps.nr = planned->nr_steps_run;

	planned->start_handoff = planner__keep_handoff(planner, plan, planned->start_handoff);
	vec__for_each(step, &planned->steps) {
		if (step->kind != STEP_WAIT)
			continue;
		step->handoff = planner__keep_handoff(planner, plan, step->handoff);
		if (step->handoff == NO_HANDOFF)
			step->kind = STEP_SLEEP;
	}
}

/* Drops the wakeups that nothing in the plan waits for. */
static void planner__drop_unused_wakes(const struct planner *planner, struct plan_task *planned)
{
	size_t nr = 0;

	vec__for_each(step, &planned->steps) {
		if (step->kind == STEP_WAKE)
			step->handoff = planner->handoffs.at[step->handoff].number;
		if (step->kind != STEP_WAKE || step->handoff != NO_HANDOFF)
			planned->steps.at[nr++] = *step;
	}
	planned->steps.nr = nr;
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
		plan->nr_bridged += planned->nr_bridged;
		plan->nr_runs += planned->steps.nr + 1;
		vec__for_each(step, &planned->steps) {
			step->cpu_time = min(step->cpu_time, planned->cpu_time);
			plan->nr_blocks += step->kind != STEP_WAKE;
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

static void planner__exit(struct planner *planner)
{
	vec__for_each(planned, &planner->tasks)
		vec__exit(&planned->steps);
	vec__exit(&planner->tasks);
	vec__exit(&planner->handoffs);
	vec__exit(&planner->is_chosen);
}

struct error *plan__init(struct plan *plan, struct sched_model *model, const struct plan_choice *choice)
{
	struct planner planner __cleanup(planner__exit) = {
		.consumer = { .interval = planner__on_interval, .wakeup = planner__on_wakeup },
	};

	*plan = (struct plan){};
	vec__push(&planner.handoffs, (struct handoff){}); /* NO_HANDOFF */
	TRY(sched_model__run(model, &planner.consumer));

	planner__choose(&planner, model, choice);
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
		planner__drop_unused_wakes(&planner, planned);
	plan__sum_up(plan);
	return NULL;
}

void plan__exit(struct plan *plan)
{
	vec__for_each(planned, &plan->tasks)
		vec__exit(&planned->steps);
	vec__exit(&plan->tasks);
}
