/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads a call from outside, where the BPF program would read it from within: for ptrace, and for the threads
 * that are blocked when a trace begins. The samples are laid out like the program's.
 *
 *	call_reader__copy_entry(reader, &call);
 *	call_reader__put(reader, entry_event, time, NULL, &records);
 */
#pragma once

#include "util/trace/registers.h"
#include "util/trace/source.h"

struct remote_call {
	struct thread_id thread;
	u8 caller; /* enum caller_flag */
	s64 number;
	u64 args[SYSCALL_MAX_ARGS];
};

struct call_reader;

struct call_reader *call_reader__new(const struct trace_source *source) __must_check;
void call_reader__delete(struct call_reader *reader);
DEFINE_CLEANUP(struct call_reader, call_reader__delete)

/* Gives an event of evlist__add_unopened() room for a stack, if the call graph asks for one. */
void call_reader__allow_stacks(struct evsel *evsel, const struct call_graph *call_graph);

/* These begin a report. The first returns its pieces. */
struct cursor call_reader__copy_entry(struct call_reader *reader, const struct remote_call *call);
void call_reader__copy_exit(struct call_reader *reader, const struct remote_call *call, s64 result);

/* Begins the report of a signal, a stop or an end. */
void call_reader__copy_note(struct call_reader *reader, const struct task_note *note);

/* Appends the report's samples. With registers, and an event that has room, it gets the thread's stack. */
void call_reader__put(struct call_reader *reader, struct evsel *evsel, u64 time,
		      const struct registers *registers, struct outbuf *out);

/* The call that a thread is blocked in, and the two registers that /proc tells with it. */
bool remote_call__find_blocked(struct remote_call *call, struct thread_id thread,
			       struct registers *registers);

/* A path in the task's memory, which the caller frees; or NULL. */
char *task__read_path(pid_t tid, u64 address) __must_check;
