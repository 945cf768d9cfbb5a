/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of a trace's lines. */
#pragma once

#include "util/session/session.h"
#include "util/trace/tasks.h"

#define DEFAULT_CALL_WIDTH 70

struct line_style {
	bool absolute_times, cpus;
	enum tristate times, durations, comms;
	u32 call_width;	      /* with the space before the equals sign */
	bool raw_tracepoints; /* by their own print strings */
	bool kernel_stacks;   /* of calls */
	bool verbose;
	u64 max_lines; /* 0 for no limit */
};

/* Set the first group of fields, and leave the rest zero. */
struct lines {
	const struct line_style *style;
	struct session *session;
	struct outbuf *out;
	bool has_durations; /* a column for them */

	u64 start_time;
	u64 nr;

	/* The thread of the latest line, and its text: */
	s32 label_tid;
	const char *label_comm;
	struct outbuf label;
};

void lines__exit(struct lines *lines);

static inline bool lines__are_full(const struct lines *lines)
{
	return lines->style->max_lines && lines->nr >= lines->style->max_lines;
}

/* "     0.030 ( 0.001 ms): make/27743 ". The duration may be NULL. */
void lines__begin(struct lines *lines, const struct trace_task *task, u64 time, s32 cpu, const u64 *duration);
void lines__end(struct lines *lines);

/* A task's call so far, ending in "...". */
void lines__print_begun(struct lines *lines, const struct trace_task *task);

/*
 * The whole of its call, or the rest if it is announced. `exit` is NULL for a call that does not return.
 * Unless task->in_call, only the exit is known.
 */
void lines__print_call(struct lines *lines, const struct trace_task *task, const struct sample *exit);

/* " (name)", if the machine knows the task. */
void lines__print_task_name(struct lines *lines, s32 tid);

void lines__print_stack(struct lines *lines, u32 stack, bool of_call);
