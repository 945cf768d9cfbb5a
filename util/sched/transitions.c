// SPDX-License-Identifier: GPL-2.0
#include "util/sched/transitions.h"

/* A wakeup that finds its task on a CPU can be for the sleep that starts within this time. */
#define EARLY_WAKEUP_NSEC NSEC_PER_MSEC

/* The kernel charges a running task at least this often, even on a CPU without a tick. */
#define MAX_CHARGE_NSEC (2 * NSEC_PER_SEC)

#define NOTIFY(model, hook, ...)                                                 \
	do {                                                                     \
		if ((model)->consumer->hook)                                     \
			(model)->consumer->hook((model)->consumer, __VA_ARGS__); \
	} while (0)

/* How an interval ends. */
struct interval_end {
	u64 time;
	bool is_guessed, is_cut;
};

static void sched_model__deliver_interval(struct sched_model *model, const struct sched_task *task,
					  struct interval_end end)
{
	struct sched_interval interval = {
		.task = task,
		.phase = task->phase,
		.start = task->since,
		.end = end.time,
		.cpu = task->cpu,
		.state = task->absence.state,
		.cause = task->absence.cause,
		.is_guessed = end.is_guessed,
		.is_cut = end.is_cut,
	};

	model->consumer->interval(model->consumer, &interval);
}

/* Ends the task's current interval, and begins one in the given phase. */
static inline void sched_model__enter(struct sched_model *model, struct sched_task *task,
				      enum sched_phase phase, struct interval_end end)
{
	end.time = max(end.time, task->since);
	end.is_guessed |= task->start_is_guessed || task->phase == SCHED_UNKNOWN ||
			  (task->phase != SCHED_RUNNING && task->since < model->last_loss);

	if (end.is_guessed && task->phase != SCHED_RUNNING)
		task->left_at = 0;
	if (task->phase == SCHED_WAITING && !end.is_guessed) {
		task->absence.has_delay = true;
		task->absence.delay = end.time - task->since;
		if (task->migrated_at > task->since && task->migrated_at <= end.time)
			task->absence.pre_migration = task->migrated_at - task->since;
	}
	if (task->since) {
		task->has_interval = true;
		if (model->consumer->interval)
			sched_model__deliver_interval(model, task, end);
	}
	task->phase = phase;
	task->since = end.time;
	task->start_is_guessed = false;
}

static void sched_model__charge(struct sched_model *model, struct sched_task *task, u64 time, u64 nsec)
{
	task->cpu_time += nsec;
	NOTIFY(model, charge, task, time, nsec);
}

static inline void sched_model__end_run(struct sched_model *model, struct sched_task *task,
					enum sched_phase phase, struct interval_end run)
{
	if (!model->decoder.has[SCHED_EVENT_RUNTIME] && !sched_task__is_idle(task) && run.time > task->since)
		sched_model__charge(model, task, run.time, run.time - task->since);
	model->cpus.at[task->cpu].current = NULL;
	sched_model__enter(model, task, phase, run);
	task->absence = (struct sched_absence){};
	task->left_at = 0;
}

/* For a running task whose switch away is missing: it was there until the last event on its CPU. */
static void sched_model__lose_track(struct sched_model *model, struct sched_task *task)
{
	struct interval_end run = { .time = model->cpus.at[task->cpu].last_event, .is_guessed = true };

	sched_model__end_run(model, task, SCHED_UNKNOWN, run);
}

/* The living task with that tid. The CPU tells which idle task is meant. */
static inline struct sched_task *sched_model__task(struct sched_model *model,
						   const struct sched_task_ref *traced, s32 cpu)
{
	struct sched_task *task;

	if (!traced->tid) {
		struct sched_cpu *slot = &model->cpus.at[cpu];

		return slot->idle = slot->idle ?: sched_tasks__add(&model->tasks, 0);
	}
	task = model->cpus.at[cpu].current;
	if (!task || task->tid != traced->tid)
		task = sched_tasks__find(&model->tasks, traced->tid);
	if (!task || task->phase == SCHED_DEAD)
		task = sched_tasks__add(&model->tasks, traced->tid);
	sched_tasks__identify(&model->tasks, task, traced->comm);
	return task;
}

/* Makes a task that is on no CPU runnable. */
static void sched_model__begin_wait(struct sched_model *model, struct sched_task *task, u64 time,
				    enum sched_cause cause)
{
	bool was_waiting = task->phase == SCHED_WAITING;

	if (!was_waiting)
		task->absence.cause = cause;
	sched_model__enter(model, task, SCHED_WAITING,
			   (struct interval_end){ .time = time, .is_guessed = was_waiting });
	task->absence.cause = cause;
}

static void sched_model__begin_run(struct sched_model *model, struct sched_task *task, s32 cpu, u64 time,
				   bool is_guessed)
{
	struct interval_end before = { .time = time, .is_guessed = is_guessed };

	if (task->phase == SCHED_RUNNING)
		sched_model__lose_track(model, task);
	if (task->phase == SCHED_SLEEPING && task->woken_early_at &&
	    task->since - task->woken_early_at < EARLY_WAKEUP_NSEC)
		sched_model__begin_wait(model, task, task->since, SCHED_CAUSE_EARLY_WAKEUP);

	/* A task cannot reach another CPU without a migration: if that is missing, more may be. */
	if (task->phase == SCHED_WAITING && task->cpu != cpu && model->decoder.has[SCHED_EVENT_MIGRATION])
		before.is_guessed = true;
	task->cpu = cpu;
	sched_model__enter(model, task, SCHED_RUNNING, before);

	task->absence.length = task->left_at ? task->since - task->left_at : 0;
	task->start_is_guessed = is_guessed;
	task->cpu_time_before_run = task->cpu_time;
	task->woken_early_at = 0;
	model->cpus.at[cpu].current = task;
}

/* Every event says which task is on its CPU. If the model did not know, the run began `known_nsec` ago. */
static void sched_model__see_running(struct sched_model *model, struct sched_task *task, s32 cpu,
				     u64 known_nsec)
{
	struct sched_cpu *slot = &model->cpus.at[cpu];
	u64 earliest = slot->last_event ?: model->first_time;

	if (likely(slot->current == task))
		return;
	if (slot->current) {
		if (slot->last_switch && !slot->nr_missed_switches++)
			slot->first_miss = model->now;
		sched_model__lose_track(model, slot->current);
	}

	/* A CPU that has had no event yet has had no switch either. */
	if (!slot->last_event && sched_task__is_idle(task))
		known_nsec = UINT64_MAX;
	sched_model__begin_run(model, task, cpu, model->now - min(known_nsec, model->now - earliest), true);
}

static enum sched_phase phase_of_state(char state)
{
	if (state == 'X' || state == 'Z' || state == 'x')
		return SCHED_DEAD;
	return state == 'R' ? SCHED_WAITING : SCHED_SLEEPING;
}

/* Where the switch to a task is missing, its charges can show that it came before it was first seen. */
static u64 sched_cpu__run_start(const struct sched_cpu *cpu, u64 now)
{
	const struct sched_task *task = cpu->current;

	if (!cpu->last_switch)
		return now;
	if (!task->start_is_guessed)
		return task->since;
	return min(task->since,
		   now - min(task->cpu_time - task->cpu_time_before_run, now - cpu->last_switch));
}

static void sched_model__switch(struct sched_model *model, const struct sched_event *event,
				const struct sched_moment *at)
{
	struct sched_cpu *slot = &model->cpus.at[at->cpu];
	struct sched_task *prev = slot->current, *next;
	struct sched_switch change = {
		.at = *at,
		.state = event->prev_state,
		.prio = event->prev.prio,
		.run_start = sched_cpu__run_start(slot, at->time),
		.absence = prev->absence,
		.next_comm = event->task.comm,
	};
	enum sched_phase phase = sched_task__is_idle(prev) ? SCHED_WAITING : phase_of_state(change.state);

	/* Older kernels report the CPU time of no real-time task. */
	if (change.prio < FIRST_FAIR_PRIO && !prev->charged_at && !sched_task__is_idle(prev) &&
	    model->decoder.has[SCHED_EVENT_RUNTIME])
		sched_model__charge(model, prev, at->time, at->time - change.run_start);

	sched_model__end_run(model, prev, phase, (struct interval_end){ .time = at->time });
	prev->left_at = at->time;
	prev->absence.state = change.state;
	if (phase == SCHED_WAITING)
		prev->absence.cause = SCHED_CAUSE_PREEMPTION;

	change.next = next = sched_model__task(model, &event->task, at->cpu);
	sched_model__begin_run(model, next, at->cpu, at->time, false);
	slot->last_switch = at->time;
	model->nr_missed_switches += slot->nr_missed_switches;
	slot->nr_missed_switches = 0;
	model->nr_switches++;
	NOTIFY(model, context_switch, &change);
}

static void sched_model__wake(struct sched_model *model, const struct sched_event *event,
			      const struct sched_moment *at)
{
	struct sched_task *task = sched_model__task(model, &event->task, at->cpu);
	s32 tid = sched_event__waker(event, at->current->comm, &model->cpus.at[at->cpu].packet, at->time);
	const struct sched_task *waker =
		tid == at->current->tid ? at->current : sched_tasks__find(&model->tasks, tid);

	NOTIFY(model, wakeup, &(struct sched_wakeup){ *at, task, tid ? waker : NULL, event->in_softirq });
	if (task->phase == SCHED_RUNNING) {
		/* A wakeup that interrupts the task itself keeps it from sleeping. */
		if (task != at->current)
			task->woken_early_at = at->time;
		return;
	}

	/* A task can be preempted on its way to sleep, and then be woken while it waits. */
	if (task->phase == SCHED_WAITING && task->absence.cause == SCHED_CAUSE_PREEMPTION)
		return;
	sched_model__begin_wait(model, task, at->time, SCHED_CAUSE_WAKEUP);
	task->cpu = event->to_cpu;
}

static void sched_model__fork(struct sched_model *model, const struct sched_event *event,
			      const struct sched_moment *at)
{
	struct sched_task *child = sched_tasks__find(&model->tasks, event->task.tid);

	if (child == at->current)
		return;
	if (child && child->phase == SCHED_RUNNING)
		sched_model__lose_track(model, child);
	if (child)
		child->phase = SCHED_DEAD;

	child = sched_model__task(model, &event->task, at->cpu);
	child->parent = at->current;
	child->ppid = at->current->tid;
	NOTIFY(model, fork, at, child);
}

static void sched_model__migrate(struct sched_model *model, const struct sched_event *event,
				 const struct sched_moment *at)
{
	struct sched_task *task = sched_model__task(model, &event->task, at->cpu);

	task->migrated_at = at->time;
	if (task->phase != SCHED_RUNNING)
		task->cpu = event->to_cpu;
	NOTIFY(model, migration, &(struct sched_migration){ *at, task, event->from_cpu, event->to_cpu });
}

/* The task may be running on another CPU, where it may just have died. */
static void sched_model__account(struct sched_model *model, const struct sched_event *event,
				 const struct sched_moment *at)
{
	struct sched_task *task = model->cpus.at[at->cpu].current;
	u64 elapsed;

	if (task->tid != event->task.tid)
		task = sched_tasks__find(&model->tasks, event->task.tid);
	if (!task || (task != at->current && task->phase != SCHED_DEAD))
		task = sched_model__task(model, &event->task, at->cpu);
	elapsed = at->time - (task->charged_at ?: model->first_time);
	task->charged_at = at->time;
	sched_model__charge(model, task, at->time, min(event->runtime, elapsed + MAX_CHARGE_NSEC));
}

static void sched_model__call(struct sched_model *model, const struct sched_event *event,
			      const struct sched_moment *at)
{
	NOTIFY(model, call, at, &event->call);
}

void sched_model__apply(struct sched_model *model, const struct sched_event *event, s32 cpu, u32 stack)
{
	static void (*const handlers[NR_SCHED_EVENT_KINDS])(struct sched_model *, const struct sched_event *,
							    const struct sched_moment *) = {
		[SCHED_EVENT_SWITCH] = sched_model__switch,   [SCHED_EVENT_WAKING] = sched_model__wake,
		[SCHED_EVENT_WAKEUP] = sched_model__wake,     [SCHED_EVENT_WAKEUP_NEW] = sched_model__wake,
		[SCHED_EVENT_FORK] = sched_model__fork,	      [SCHED_EVENT_MIGRATION] = sched_model__migrate,
		[SCHED_EVENT_RUNTIME] = sched_model__account, [SCHED_EVENT_CALL] = sched_model__call,
		[SCHED_EVENT_RETURN] = sched_model__call,
	};
	struct sched_cpu *slot = vec__slot(&model->cpus, cpu);
	bool is_switch = event->kind == SCHED_EVENT_SWITCH;
	struct sched_task *current = sched_model__task(
		model, is_switch ? &event->prev : &(struct sched_task_ref){ .tid = event->current }, cpu);

	sched_model__see_running(model, current, cpu, event->task.tid == current->tid ? event->runtime : 0);
	slot->last_event = model->now;
	if (is_switch || event->task.tid > 0)
		handlers[event->kind](model, event,
				      &(struct sched_moment){ model->now, cpu, current, stack });
}

void sched_model__apply_loss(struct sched_model *model, s32 cpu, u64 time)
{
	model->last_loss = time;
	vec__for_each(slot, &model->cpus) {
		if (slot->current && (cpu == CPU_ANY || cpu == slot - model->cpus.at))
			sched_model__lose_track(model, slot->current);
	}
}

void sched_model__cut_intervals(struct sched_model *model)
{
	struct interval_end last = { .time = model->now, .is_cut = true };

	vec__for_each(task, &model->tasks.all) {
		if ((*task)->phase == SCHED_RUNNING)
			sched_model__end_run(model, *task, SCHED_UNKNOWN, last);
		else if ((*task)->phase != SCHED_DEAD)
			sched_model__enter(model, *task, SCHED_UNKNOWN, last);
	}
}
