/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of a ptracer share: the tracing thread's work, and its table of tasks. */
#pragma once

#include "util/trace/call-reader.h"
#include "util/trace/ptrace/ptracer.h"

struct tracee {
	struct remote_call call;
	const struct syscall *syscall; /* of the call that it is in, or NULL */
	bool is_reported;	       /* that call is */
	bool will_restart;	       /* attaching has interrupted that call */
	bool owes_stack;	       /* and its entry waits for the first stop, which has the registers */
	bool is_ours;		       /* the command, before its exec */
	bool is_stopped;	       /* by job control */
	u64 mappings_version;	       /* of a first thread: as of which its process's were last described */
	struct intmap nr_calls;	       /* for injections, by struct syscall */
};

struct tracees {
	struct ptracer *ptracer;
	struct trace_source *source;
	struct intmap by_tid;
	struct call_reader *reader;
	struct record_sink sink; /* appends to `records` */
	struct outbuf records;	 /* that the main thread has not been given yet */
	u64 time;		 /* of the stop that is being dealt with */
	u64 mappings_version;	 /* grows whenever any process may have new code */
};

/* ---- attach.c ---- */

/* Takes hold of the target's threads, and describes them. */
struct error *tracees__attach(struct tracees *tracees) __must_check;

/* Whether its exec would run a program that gains privileges, which it does not under an ordinary user's
 * ptrace. */
bool tracee__would_lose_privileges(const struct tracee *tracee);

/* ---- tracees.c ---- */

void tracees__init(struct tracees *tracees, struct ptracer *ptracer);
void tracees__exit(struct tracees *tracees);
struct tracee *tracees__add(struct tracees *tracees, struct thread_id thread);

/* Deals with what waitpid() has told of a task, and lets it go on. */
struct error *tracees__handle(struct tracees *tracees, pid_t tid, int status) __must_check;

/* Whether a task has to stop for this call. */
bool ptracer__needs_call(const struct ptracer *ptracer, const struct syscall *syscall);

/* ---- records.c ---- */

/* `type` is PERF_RECORD_FORK or PERF_RECORD_EXIT. */
void tracees__put_task(struct tracees *tracees, u32 type, struct thread_id thread, pid_t parent);
void tracees__put_name(struct tracees *tracees, struct thread_id thread, bool is_exec);
void tracees__put_note(struct tracees *tracees, struct tracee *tracee, enum note_kind kind, int status);

/* Appends the report that `reader` holds, with the thread's stack if the event has room for one. */
void tracees__put_report(struct tracees *tracees, struct tracee *tracee, struct evsel *evsel);

/* ---- seccomp.c ---- */

/* Builds the filter that stops a task at those calls alone. */
void ptracer__build_filter(struct ptracer *ptracer);
