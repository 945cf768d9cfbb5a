/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace knows of each living thread, beyond what the machine does. */
#pragma once

#include "util/data/sideband.h"
#include "util/trace/call.h"
#include "util/trace/descriptors.h"

struct trace_task {
	s32 pid, tid;
	const char *comm; /* the machine's, as of its latest sample */
	bool is_compat;	  /* runs a 32-bit program, for events that do not say so themselves */
	bool is_loading;  /* has begun a program, and has mapped none of it yet */
	bool is_detached; /* the kernel has taken its events away, so only BPF still tells of it */
	bool outlives_exit_record;
	struct descriptors *descriptors;
	struct thread_totals *totals; /* or NULL */
	struct intmap event_ids; /* where events may be duplicated: the one that counts, by event and CPU */

	/* Its call, between the entry and the exit: */
	bool in_call;
	bool is_announced; /* by a line that ends in "..." */
	bool was_blocked;  /* in it when the trace began, so its real entry is unknown */
	bool is_off_paths; /* it has nothing to do with those of -P */
	struct call call;
	struct outbuf copies; /* behind call.at_entry */
	struct outbuf chunks; /* behind call.chunks */
	u64 entry_time;
	s32 entry_cpu;

	/* Strings from a tracepoint that came before the entry of their call: */
	struct outbuf early_copies;
	s64 early_number;
};

/* A zeroed set is empty. */
struct tasks {
	struct intmap by_tid;
	u64 nr_detached; /* those that ever were */
};

static inline bool trace_task__saw_entry(const struct trace_task *task)
{
	return task->in_call && !task->was_blocked;
}

static inline struct trace_task *tasks__find(const struct tasks *tasks, s32 tid)
{
	return intmap__find(&tasks->by_tid, (u32)tid);
}

struct trace_task *tasks__findnew(struct tasks *tasks, s32 pid, s32 tid);
void tasks__remove(struct tasks *tasks, s32 tid);
void tasks__exit(struct tasks *tasks);

/* The new tid must not be in use. */
void tasks__fork(struct tasks *tasks, const struct task_record *fork);
void tasks__exec(struct tasks *tasks, s32 pid);
void tasks__note_mapping(struct tasks *tasks, const struct mmap_record *mmap);

/*
 * An exec that changes a task's credentials ends the task's own events, with an EXIT record that comes
 * before the new program's mappings. Tells whether this is such a record, so that the task lives on.
 */
bool tasks__survive_exit(struct tasks *tasks, s32 tid);

void trace_task__keep_copies(struct trace_task *task, struct cursor copies);
void trace_task__leave_call(struct trace_task *task);
