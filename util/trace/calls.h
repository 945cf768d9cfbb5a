/* SPDX-License-Identifier: GPL-2.0 */
/* The part of the tracer that pairs the entries of system calls with their exits, and decides which get
 * lines. */
#pragma once

#include "util/trace/tracer.h"

void tracer__enter_call(struct tracer *tracer, struct trace_task *task, const struct sample *sample,
			const struct raw_fields *fields);
void tracer__exit_call(struct tracer *tracer, struct trace_task *task, const struct resolved_sample *resolved,
		       const struct raw_fields *fields);
void tracer__find_blocked(struct tracer *tracer, struct trace_task *task,
			  const struct resolved_sample *resolved, const struct raw_fields *fields);
void tracer__add_strings(struct tracer *tracer, struct trace_task *task, const struct sample *sample);

/* The task's call, if any, will have no exit. */
void tracer__abandon_call(struct tracer *tracer, struct trace_task *task, bool has_died);

/* ---- What it needs of tracer.c ---- */

/* Counts an event of the task's, and returns its totals; NULL without a summary. */
struct thread_totals *tracer__count(struct tracer *tracer, struct trace_task *task);

/* What to call a thread of this process that the machine calls `comm`. */
const char *tracer__name(const struct tracer *tracer, s32 pid, const char *comm);

/* Whether -p, -t or --filter-pids leaves the thread out. */
bool tracer__ignores(const struct tracer *tracer, s32 pid, s32 tid);

/* Whether it is as deep as --min-stack asks. */
bool tracer__prints_stack(const struct tracer *tracer, u32 stack);
