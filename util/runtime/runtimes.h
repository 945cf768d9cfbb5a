/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The runtimes of the processes that are being recorded. For each sample, on any thread:
 *
 *	guide = runtimes__begin_stack(runtimes, &stack, task, sample);
 *	... unwind, with the guide ...
 *	if (guide)
 *		runtime_stack__end(&stack, end);
 *	runtime_stack__write(&stack, frames, ids, limit, &chain);
 */
#pragma once

#include <stdatomic.h>

#include "lib/log.h"
#include "util/machine/task-view.h"
#include "util/runtime/runtime.h"

struct machine;

/* Set `log`, and leave the rest zero. */
struct runtimes {
	struct log *log;
	struct runtime_functions functions;
	_Atomic u64 last_sampled; /* when a process with a runtime last was; 0 for never */

	pthread_mutex_t lock;	     /* of the rest */
	struct intmap processes;     /* by pid */
	struct intmap images;	     /* by the address of their object */
	struct intmap plain_objects; /* likewise, those of no runtime; holds references */
	struct strpool warnings;     /* that have been given */
	u64 clock_offset;	     /* from the samples' times to ours */
	u64 clock_read_at;
	bool has_clock_offset;
};

void runtimes__exit(struct runtimes *runtimes);

/*
 * Lets go of the processes that the machine has forgotten, and of the objects that no process with a runtime
 * uses. No sample may be under way.
 */
void runtimes__forget_unused(struct runtimes *runtimes, struct machine *machine);

/* Takes each record but the samples, to follow the lives of processes. */
void runtimes__note(struct runtimes *runtimes, const struct record *rec);

/* How long to wait for samples, at most, so that what they point to is still there. */
int runtimes__timeout_ms(const struct runtimes *runtimes, int limit_ms);

/* Empties the stack. NULL if the process has no runtime that can be read. */
struct unwind_guide *runtimes__begin_stack(struct runtimes *runtimes, struct runtime_stack *stack,
					   const struct task_view *task, const struct sample *sample);
void runtime_stack__end(struct runtime_stack *stack, enum stack_end end);

/* Appends the native frames and the placed ones to a callchain. False if `limit` words were too few. */
bool runtime_stack__write(struct runtime_stack *stack, const struct frames *frames, const u32_vec *ids,
			  size_t limit, u64_vec *chain);

void runtime_stack__exit(struct runtime_stack *stack);
