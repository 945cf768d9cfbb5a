// SPDX-License-Identifier: GPL-2.0
#include "util/sched/simulator.h"

#include "lib/heap.h"

#define SLICE_NSEC (3 * NSEC_PER_MSEC)

/* Slices grow where there would be more than this many, so that no recording takes long. */
#define MAX_SLICES (4 * 1000 * 1000)

/* Each step of niceness changes a task's share by this factor. */
#define NICE_RATIO 1.25

struct sim_task {
	const struct plan_task *planned;
	struct task_figures *figures;
	const struct cpu_map *cpus; /* NULL for any */
	s32 rank;		    /* a real-time priority, or FIRST_FAIR_PRIO */
	double cost;		    /* of a nanosecond, in virtual time */
	double virtual_time;	    /* for a real-time task, its turn */

	size_t next_step;
	s32 cpu, last_cpu; /* or CPU_ANY */
	u64 since, slice_end;
	bool was_woken;
	u32 generation; /* only its latest alarm counts */
	struct sim_task *next_waiter;
};

/* When a running task has to be looked at, or a sleeping one wakes. */
struct sim_alarm {
	u64 time;
	struct sim_task *task;
	u32 generation;
};

struct sim_handoff {
	bool is_done;
	struct sim_task *waiters;
};

struct simulator {
	const struct plan *plan;
	struct run_figures *figures;
	u64 now, slice;
	double virtual_now, next_turn;
	struct sim_task *tasks;
	struct sim_handoff *handoffs;
	VEC(struct sim_task *) running; /* by CPU; NULL if it is idle */
	size_t nr_idle;
	VEC(struct sim_task *) queue, passed_over;
	VEC(struct sim_alarm) alarms;
};

static bool sim_task__precedes(const struct sim_task *a, const struct sim_task *b)
{
	if (a->rank != b->rank)
		return a->rank < b->rank;
	return a->virtual_time < b->virtual_time || (a->virtual_time <= b->virtual_time && a < b);
}

#define IN_QUEUE_ORDER(unused, a, b) sim_task__precedes(*(a), *(b))
#define IN_TIME_ORDER(unused, a, b) ((a)->time != (b)->time ? (a)->time < (b)->time : (a)->task < (b)->task)

static bool sim_task__may_use(const struct sim_task *task, s32 cpu)
{
	return !task->cpus || cpu_map__has(task->cpus, cpu);
}

static void simulator__set_alarm(struct simulator *sim, struct sim_task *task, u64 time)
{
	struct sim_alarm alarm = { time, task, ++task->generation };

	heap__push(&sim->alarms, alarm, IN_TIME_ORDER, NULL);
}

/* Brings a running task's CPU time up to now. */
static void simulator__charge(const struct simulator *sim, struct sim_task *task)
{
	if (sim->now <= task->since)
		return;
	task->figures->cpu_time += sim->now - task->since;
	task->virtual_time += (double)(sim->now - task->since) * task->cost;
	task->since = sim->now;
}

/* Lets a running task go on to its next step, or to the end of its slice. */
static void simulator__go_on(struct simulator *sim, struct sim_task *task)
{
	const struct plan_task *planned = task->planned;
	u64 target = task->next_step < planned->steps.nr ? planned->steps.at[task->next_step].cpu_time :
							   planned->cpu_time;

	simulator__set_alarm(sim, task,
			     task->since +
				     min(target - task->figures->cpu_time, task->slice_end - task->since));
}

static void simulator__start_slice(struct simulator *sim, struct sim_task *task)
{
	task->slice_end = task->since + sim->slice;
	if (task->rank == FIRST_FAIR_PRIO)
		sim->virtual_now = max(sim->virtual_now, task->virtual_time);
}

static void simulator__run(struct simulator *sim, struct sim_task *task, s32 cpu, u64 start)
{
	task->figures->wait_time += start - task->since;
	if (task->was_woken)
		delays__add(&sim->figures->wakeups, start - task->since);
	task->was_woken = false;
	task->since = start;
	task->cpu = task->last_cpu = cpu;
	sim->running.at[cpu] = task;
	sim->nr_idle--;
	simulator__start_slice(sim, task);
	simulator__go_on(sim, task);
}

/* A task may save up at most one slice. */
static void simulator__limit_credit(const struct simulator *sim, struct sim_task *task)
{
	if (task->rank == FIRST_FAIR_PRIO)
		task->virtual_time = max(task->virtual_time, sim->virtual_now - (double)sim->slice);
}

/* Takes the first task of the queue that may use the CPU, if it goes before `rival`, which may be NULL. */
static struct sim_task *simulator__dequeue(struct simulator *sim, s32 cpu, const struct sim_task *rival)
{
	struct sim_task *found = NULL;

	while (!found && sim->queue.nr && (!rival || sim_task__precedes(sim->queue.at[0], rival))) {
		if (sim_task__may_use(sim->queue.at[0], cpu))
			found = sim->queue.at[0];
		else
			vec__push(&sim->passed_over, sim->queue.at[0]);
		heap__pop(&sim->queue, IN_QUEUE_ORDER, NULL);
	}
	vec__for_each(task, &sim->passed_over)
		heap__push(&sim->queue, *task, IN_QUEUE_ORDER, NULL);
	sim->passed_over.nr = 0;
	return found;
}

static s32 simulator__leave_cpu(struct simulator *sim, struct sim_task *task)
{
	s32 cpu = task->cpu;

	sim->running.at[cpu] = NULL;
	sim->nr_idle++;
	task->cpu = CPU_ANY;
	return cpu;
}

/* Gives a runnable task an idle CPU if it may use one, and tells whether it did. */
static bool simulator__use_idle_cpu(struct simulator *sim, struct sim_task *task)
{
	for (size_t i = 0; sim->nr_idle && i < sim->running.nr; i++) {
		s32 cpu = (s32)((i + max(task->last_cpu, 0)) % sim->running.nr);

		if (!sim->running.at[cpu] && sim_task__may_use(task, cpu)) {
			simulator__run(sim, task, cpu, max(task->since, sim->now + sim->plan->idle_delay));
			return true;
		}
	}
	return false;
}

static void simulator__preempt(struct simulator *sim, struct sim_task *task, struct sim_task *next)
{
	u64 start = max(sim->now, task->since);

	simulator__run(sim, next, simulator__leave_cpu(sim, task), max(start, next->since));
	task->generation++;
	if (!simulator__use_idle_cpu(sim, task))
		heap__push(&sim->queue, task, IN_QUEUE_ORDER, NULL);
}

/* A real-time task looks at all its CPUs, and any other only at the one that it last had. May return NULL. */
static struct sim_task *simulator__find_victim(struct simulator *sim, const struct sim_task *task)
{
	struct sim_task *last = NULL;

	if (task->rank == FIRST_FAIR_PRIO) {
		last = task->last_cpu == CPU_ANY ? NULL : sim->running.at[task->last_cpu];
		if (!last || last->rank < FIRST_FAIR_PRIO)
			return NULL;
		simulator__charge(sim, last);
		return task->virtual_time + (double)sim->slice < last->virtual_time ? last : NULL;
	}
	vec__for_each(running, &sim->running) {
		if (*running && (*running)->rank > (last ?: task)->rank &&
		    sim_task__may_use(task, (*running)->cpu))
			last = *running;
	}
	if (last)
		simulator__charge(sim, last);
	return last;
}

static void simulator__wake(struct simulator *sim, struct sim_task *task)
{
	struct sim_task *victim;

	task->since = sim->now;
	task->was_woken = true;
	if (task->rank < FIRST_FAIR_PRIO)
		task->virtual_time = sim->next_turn++;
	simulator__limit_credit(sim, task);
	if (simulator__use_idle_cpu(sim, task))
		return;

	victim = simulator__find_victim(sim, task);
	if (victim)
		simulator__preempt(sim, victim, task);
	else
		heap__push(&sim->queue, task, IN_QUEUE_ORDER, NULL);
}

/* Returns whether the handoff is done. If it is not, the task is woken when it is. */
static bool simulator__pass(struct simulator *sim, struct sim_task *task, u32 number)
{
	struct sim_handoff *handoff = &sim->handoffs[number];

	if (!handoff->is_done) {
		task->next_waiter = handoff->waiters;
		handoff->waiters = task;
	}
	return handoff->is_done;
}

/* Takes the steps that a running task has come to, and tells whether it still wants its CPU. */
static bool simulator__take_steps(struct simulator *sim, struct sim_task *task)
{
	const struct plan_task *planned = task->planned;

	while (task->next_step < planned->steps.nr) {
		const struct plan_step *step = &planned->steps.at[task->next_step];
		struct sim_handoff *handoff = &sim->handoffs[step->handoff];

		if (step->cpu_time > task->figures->cpu_time)
			return true;
		task->next_step++;
		if (step->kind == STEP_WAKE) {
			handoff->is_done = true;
			for (struct sim_task *waiter = handoff->waiters; waiter; waiter = waiter->next_waiter)
				simulator__set_alarm(sim, waiter, sim->now);
		} else if (step->kind == STEP_SLEEP) {
			simulator__set_alarm(sim, task, sim->now + step->duration);
			return false;
		} else if (!simulator__pass(sim, task, step->handoff)) {
			return false;
		}
	}
	task->figures->end = sim->now;
	return task->figures->cpu_time < planned->cpu_time;
}

static void simulator__look_at(struct simulator *sim, struct sim_task *task)
{
	struct sim_task *next;

	simulator__charge(sim, task);
	if (!simulator__take_steps(sim, task)) {
		s32 cpu = simulator__leave_cpu(sim, task);

		next = simulator__dequeue(sim, cpu, NULL);
		if (next)
			simulator__run(sim, next, cpu, max(sim->now, next->since));
		return;
	}
	if (sim->now >= task->slice_end) {
		simulator__limit_credit(sim, task);
		next = simulator__dequeue(sim, task->cpu, task);
		if (next) {
			simulator__preempt(sim, task, next);
			return;
		}
		simulator__start_slice(sim, task);
	}
	simulator__go_on(sim, task);
}

static void simulator__add_task(struct simulator *sim, struct sim_task *task, u32 nr_cpus)
{
	const struct plan_task *planned = task->planned;
	const struct cpu_map *cpus = plan__cpu_set(sim->plan, planned);
	s32 prio = sim->plan->keeps_priorities ? planned->prio : DEFAULT_PRIO;

	*task->figures = (struct task_figures){};
	task->cpu = task->last_cpu = CPU_ANY;
	task->cpus = cpus && cpu_map__nr(cpus) && (u32)cpus->cpus.at[0] < nr_cpus ? cpus : NULL;
	task->rank = min(prio, FIRST_FAIR_PRIO);
	task->cost = prio >= FIRST_FAIR_PRIO;
	for (s32 step = 0; prio >= FIRST_FAIR_PRIO && step < abs(prio - DEFAULT_PRIO); step++)
		task->cost *= prio > DEFAULT_PRIO ? NICE_RATIO : 1 / NICE_RATIO;

	if (planned->start_handoff == NO_HANDOFF)
		simulator__set_alarm(sim, task, planned->start);
	else
		simulator__pass(sim, task, planned->start_handoff);
}

static void simulator__exit(struct simulator *sim)
{
	free(sim->tasks);
	free(sim->handoffs);
	vec__exit(&sim->running);
	vec__exit(&sim->queue);
	vec__exit(&sim->passed_over);
	vec__exit(&sim->alarms);
}

void plan__simulate(const struct plan *plan, u32 nr_cpus, struct run_figures *figures,
		    struct task_figures *tasks)
{
	struct simulator sim __cleanup(simulator__exit) = {
		.plan = plan,
		.figures = figures,
		.tasks = xcalloc(plan->tasks.nr, sizeof(*sim.tasks)),
		.handoffs = xcalloc(plan->nr_handoffs + 1, sizeof(*sim.handoffs)),
		.nr_idle = nr_cpus,
	};

	*figures = (struct run_figures){};
	*vec__slot(&sim.running, nr_cpus - 1) = NULL;
	for (size_t i = 0; i < plan->tasks.nr; i++) {
		sim.tasks[i] = (struct sim_task){ .planned = &plan->tasks.at[i], .figures = &tasks[i] };
		simulator__add_task(&sim, &sim.tasks[i], nr_cpus);
		figures->cpu_time += plan->tasks.at[i].cpu_time;
	}
	sim.slice = max(SLICE_NSEC, figures->cpu_time / MAX_SLICES);

	while (sim.alarms.nr) {
		struct sim_alarm alarm = sim.alarms.at[0];

		heap__pop(&sim.alarms, IN_TIME_ORDER, NULL);
		if (alarm.generation != alarm.task->generation)
			continue;
		figures->wall_time = sim.now = alarm.time;
		if (alarm.task->cpu == CPU_ANY)
			simulator__wake(&sim, alarm.task);
		else
			simulator__look_at(&sim, alarm.task);
	}
}
