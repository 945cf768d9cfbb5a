/* SPDX-License-Identifier: GPL-2.0 */
/* The state in which a plan is made, for plan.c and the two files that read system calls for it. */
#pragma once

#include "util/sched/calls.h"
#include "util/sched/plan.h"

/* A point in a task's work that another task may wait for. */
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
	struct calls calls;
	const struct sched_task *command; /* that the recorder started, or NULL */
	u64_vec idle_delays;		  /* of wakeups from one CPU to another that was idle */
};

static inline struct plan_task *planner__task(struct planner *planner, const struct sched_task *task)
{
	return vec__slot(&planner->tasks, task->index);
}

/* Makes a handoff of the point that the task has reached at this time. */
u32 planner__mark(struct planner *planner, const struct sched_task *task, u64 time);

/* The task goes on only after a handoff, though it did not have to wait. Returns the index of that step. */
size_t planner__need(struct planner *planner, const struct sched_task *task, u64 time, u32 handoff);
