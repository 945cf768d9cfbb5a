/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The plan of a replay. Each chosen task has a list of steps, and uses CPU time between them. A step wakes
 * another task, waits to be woken, or sleeps for a time. A *handoff* is one recorded wakeup of a task by
 * another: it has a number, which ties the step that wakes to the step that waits. Where events are missing,
 * the gap is *bridged* with a sleep of the same length. A task that found its input ready has a step that
 * waits too (calls.h). player.h and simulator.h carry a plan out.
 *
 * A plan cannot deadlock, whatever the recording lacks. A step that waits is added only after the step
 * that ends the wait, so the order of the recording is an order in which every step can be taken.
 */
#pragma once

#include "util/sched/ids.h"
#include "util/sched/model.h"

#define NO_HANDOFF 0

enum step_kind {
	STEP_WAKE,  /* completes a handoff */
	STEP_WAIT,  /* for a handoff */
	STEP_SLEEP, /* for a time */
};

/* Why a wait became a sleep. */
enum sleep_reason {
	SLEEP_TIMER,	/* or a device */
	SLEEP_BRIDGED,	/* events are missing */
	SLEEP_OUTSIDER, /* the waker is not chosen */
	SLEEP_SOFTIRQ,	/* and the recording has no packets */
	NR_SLEEP_REASONS,
};

struct plan_step {
	u64 cpu_time; /* that the task has used in all when it gets here */
	u64 duration; /* of a wait or a sleep, as recorded */
	u32 handoff;
	u8 kind;
	u8 reason;
	bool was_ready; /* the task did not have to wait here when it was recorded */
};

struct delays {
	u64 nr, total, worst;
};

static inline void delays__merge(struct delays *delays, struct delays more)
{
	delays->nr += more.nr;
	delays->total += more.total;
	delays->worst = max(delays->worst, more.worst);
}

static inline void delays__add(struct delays *delays, u64 nsec)
{
	delays__merge(delays, (struct delays){ 1, nsec, nsec });
}

/* What is compared between a recording and its replay. */
struct run_figures {
	u64 wall_time, cpu_time;
	struct delays wakeups;
};

/* What one task did in a replay. */
struct task_figures {
	u64 cpu_time;
	u64 wait_time; /* for a CPU */
	u64 end;
};

struct plan_task {
	const struct sched_task *task;
	u32 start_handoff; /* or NO_HANDOFF, if it starts by the clock */
	u64 start, end;	   /* of its activity, from the start of the plan's */
	u64 cpu_time;
	VEC(struct plan_step) steps;
	struct delays wakeups;
	s32 prio;      /* as it last left a CPU */
	u32 cpu_class; /* tasks that have inherited one CPU set have the same */

	/* For caveats.h: */
	u64 nr_bridged;
	u64 sleep_times[NR_SLEEP_REASONS];
	bool has_calls;
	u64 nr_futex_handoffs;

	/* While the plan is being made: */
	u32 last_handoff; /* of the latest wakeup */
	bool woken_by_softirq;
	u64 cpu_class_since;
	struct cpu_map cpus; /* on which it has run since then */
	size_t nr_steps_run; /* when the latest run ended */
};

/* With both lists empty, every task is chosen. */
struct plan_choice {
	string_vec comms;     /* compared with each task's last name */
	id_set pids;	      /* processes or threads, with all that they fork */
	bool prefers_command; /* with both empty, choose the command that the recorder started, if any */
	bool keeps_priorities, keeps_cpu_sets;
};

struct plan {
	VEC(struct plan_task) tasks;
	u32 nr_handoffs; /* they count from 1 */
	struct run_figures recorded;
	u64 nr_runs, nr_blocks;
	u64 nr_bridged; /* stretches of missing events, which became sleeps */

	const struct sched_task *command; /* if that was chosen for lack of another choice */
	struct cpu_map cpus;		  /* on which the tasks ran */
	u64 idle_delay;			  /* from a wakeup until an idle CPU runs the task */
	bool keeps_priorities;
	VEC(struct cpu_map) cpu_sets; /* by class; empty unless they are kept */
};

/* Runs the model, which must outlive the plan. Fails if no task that ran is chosen. */
struct error *plan__init(struct plan *plan, struct sched_model *model, const struct plan_choice *choice)
	__must_check;
void plan__exit(struct plan *plan);

/* Divides the CPU time of the tasks with that name. Fails if there is none. */
struct error *plan__speed_up(struct plan *plan, const char *comm, double factor) __must_check;

/* The CPUs on which the task and those with the same CPU set were seen; NULL if it may use any. */
static inline const struct cpu_map *plan__cpu_set(const struct plan *plan, const struct plan_task *planned)
{
	return plan->cpu_sets.nr ? &plan->cpu_sets.at[planned->cpu_class] : NULL;
}

/* How many CPUs it takes to replay the plan as it was recorded. */
static inline u32 plan__nr_cpus(const struct plan *plan)
{
	return plan->cpu_sets.nr ? (u32)vec__last(&plan->cpus.cpus) + 1 : cpu_map__nr(&plan->cpus);
}
