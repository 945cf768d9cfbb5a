/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The plan of a replay. Each chosen task has a list of steps, and uses CPU time between them. A step wakes
 * another task, waits to be woken, or sleeps for a time. A *handoff* is one recorded wakeup of a task by
 * another: it has a number, which ties the step that wakes to the step that waits. Where events are missing,
 * the gap is *bridged* with a sleep of the same length.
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

struct plan_step {
	u64 cpu_time; /* that the task has used in all when it gets here */
	u64 duration; /* of a wait or a sleep, as recorded */
	u32 handoff;
	u8 kind;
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

struct plan_task {
	const struct sched_task *task;
	u32 start_handoff; /* or NO_HANDOFF, if it starts by the clock */
	u64 start, end;	   /* of its activity, from the start of the plan's */
	u64 cpu_time;
	VEC(struct plan_step) steps;
	struct delays wakeups;
	u64 nr_bridged;

	/* While the plan is being made: */
	u32 last_handoff;    /* of the latest wakeup */
	size_t nr_steps_run; /* when the latest run ended */
};

/* With both lists empty, every task is chosen. */
struct plan_choice {
	string_vec comms; /* compared with each task's last name */
	id_set pids;	  /* processes or threads, with all that they fork */
};

struct plan {
	VEC(struct plan_task) tasks;
	u32 nr_handoffs; /* they count from 1 */
	struct run_figures recorded;
	u64 nr_runs, nr_blocks;
	u64 nr_bridged; /* stretches of missing events, which became sleeps */
};

/* Runs the model, which must outlive the plan. Fails if no task that ran is chosen. */
struct error *plan__init(struct plan *plan, struct sched_model *model, const struct plan_choice *choice)
	__must_check;
void plan__exit(struct plan *plan);
