/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The dependencies that made no task sleep, found in the recorded system calls.
 *
 * A wakeup shows that one task needed another only if the first had to wait. Under other conditions the order
 * may differ, so a plan also needs the cases in which a task found things ready:
 *
 *  - a read of bytes that were already in a pipe or a socket (streams.h);
 *  - a wait for a child, or a join of a thread, that had already ended;
 *  - the last arrival at a barrier.
 *
 * The same calls tell which tasks share a CPU set, since that is inherited until sched_setaffinity().
 */
#pragma once

#include "util/sched/model.h"
#include "util/sched/streams.h"

struct planner;

struct calls {
	struct intmap roles;	      /* by the number of a call */
	VEC(struct caller) callers;   /* by task index */
	struct intmap futex_sleepers; /* by process and address: a u32_vec of task indices */
	struct streams streams;
	u32 nr_cpu_classes;
	const struct sched_model *model;
};

/* A kernel filter for raw_syscalls that lets through the calls that matter here. NULL if none is known. */
char *calls__filter(const struct arch *arch) __must_check;

void calls__init(struct calls *calls, const struct sched_model *model);
void calls__exit(struct calls *calls);

void planner__see_call(struct planner *planner, const struct sched_moment *at, const struct sched_call *call);
void planner__see_fork(struct planner *planner, const struct sched_moment *at,
		       const struct sched_task *child);

/* Call it before the wakeup's own steps are added. */
void planner__see_wakeup(struct planner *planner, const struct sched_wakeup *wakeup);
