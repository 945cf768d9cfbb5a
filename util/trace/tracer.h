/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tracer: the tool that turns a session's records into a trace, whether they come live or from a file.
 *
 * A selection (selection.h) says which system calls, faults and other events the user wants, and a source
 * (source.h) turns that into the events of a capture. A call arrives as two samples, its entry and its exit.
 * Where BPF can be used, these carry copies of the memory that the arguments point at (copies.h). Notes
 * (notes.h) are samples of our own making, for what the kernel does not tell, such as the descriptors that a
 * process had when the trace began, and for signals and ends. Where tracepoints are not allowed, ptrace
 * (ptrace/ptracer.h) makes the same samples.
 *
 * The tracer gives each event a role (roles.h), pairs entries with exits (calls.h), and follows what the
 * calls do to each process's descriptors (effects.h). Each system call is a row in a table (syscall-rows.h),
 * whose argument types (decode/) say both what BPF copies and how it is printed. The results are lines
 * (lines.h) and a summary (summary.h).
 *
 * After tracer__init(), pass `tool` to session__run(), or the tracer to tracer__follow() (live.h), and then
 * call tracer__finish().
 */
#pragma once

#include "util/session/toggle.h"
#include "util/trace/lines.h"
#include "util/trace/roles.h"
#include "util/trace/summary.h"

struct tracer_config {
	struct line_style style;
	struct call_style call_style; /* a string limit of 0 stands for that of the tracing */
	struct summary_config summary;
	bool only_summary, with_summary;
	bool only_failures, only_successes;
	double min_duration; /* milliseconds */
	u32 min_stack;
	struct toggle_config toggle;
	const struct evlist *named_events; /* for a recording: what the selection's events are */
	u32_vec only_pids, only_tids;	   /* for a recording; both empty for all */
	s32 own_pid;			   /* or 0 */
};

struct tracer {
	struct tool tool;
	const struct tracer_config *config;
	const struct selection *selection;
	struct session *session;

	struct syscalls syscalls;
	VEC(struct event_role) roles; /* by evsel->index */
	struct tasks tasks;
	struct summary summary;
	struct lines lines;
	struct toggle toggle;

	struct trace_task *unprinted; /* the task whose call, the latest to begin, has no line yet */
	struct call_style call_style;
	bool has_gaps, has_duplicates;
	bool has_notes, has_calls, has_mappings;
	u64 nr_lost_shown;
};

/* The tool's hooks return &error__finished once there are enough lines, or the output has failed. */
struct error *tracer__init(struct tracer *tracer, const struct tracer_config *config,
			   const struct selection *selection, struct session *session, struct outbuf *out)
	__must_check;

/* A zeroed tracer may be passed. */
/* Call it between the rounds of a live trace, which then does not grow. A summary keeps every name. */
void tracer__forget_unused(struct tracer *tracer);

void tracer__exit(struct tracer *tracer);

/* Prints the call that is under way as begun, if no line shows it yet. */
void tracer__announce(struct tracer *tracer);

/* Prints what is pending, the total of the losses, and the summary. */
void tracer__finish(struct tracer *tracer);

/* After a recording has been read: says so if it has no calls, or not what they point at. */
void tracer__warn_of_lacks(const struct tracer *tracer, struct log *log);
