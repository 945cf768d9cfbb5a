/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of a trace's lines. */
#pragma once

#include <time.h>

#include "util/session/session.h"
#include "util/trace/tasks.h"

#define DEFAULT_CALL_WIDTH 70

enum wall_clock { WALL_CLOCK_NONE, WALL_CLOCK_TIME, WALL_CLOCK_DATE, WALL_CLOCK_EPOCH };

struct line_style {
	enum wall_clock wall_clock;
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
	u64 wall_clock_offset; /* from the events' times; 0 if unknown */
	u64 nr;		       /* of calls and events */

	/* The second of the latest wall-clock time, and its text: */
	time_t second;
	char second_text[32];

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

/*
 * A signal, a stop or an end, with `info_size` bytes of a signal's details. Such a line has neither
 * parentheses nor an equals sign, and starts with "---" or "+++", so that no script takes it for a call.
 */
void lines__print_task_note(struct lines *lines, const char *comm, const struct sample *sample,
			    const struct task_note *note, size_t info_size);

/* " (name)", if the machine knows the task. */
void lines__print_task_name(struct lines *lines, s32 tid);

void lines__print_stack(struct lines *lines, u32 stack, bool of_call);
