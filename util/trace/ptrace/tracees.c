// SPDX-License-Identifier: GPL-2.0
/* What is done at each stop of a task. */
#include "util/trace/ptrace/tracees.h"

#include <errno.h>
#include <linux/audit.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "lib/clock.h"
#include "lib/compat.h"
#include "lib/text.h"
#include "util/event/task-status.h"
#include "util/trace/descriptors.h"
#include "util/trace/effects.h"
#include "util/trace/notes.h"

#define STOP_AT_CALL (SIGTRAP | 0x80)

/* PTRACE_GET_SYSCALL_INFO, of Linux 5.3. */
#define REQUEST_CALL_INFO 0x420e

struct call_info {
	u8 stop; /* 1 at the entry, 2 at the exit, 3 for seccomp */
	u8 reserved[3];
	u32 arch;
	u64 pc, sp;
	s64 number_or_result;
	u64 args[SYSCALL_MAX_ARGS];
};

enum { STOP_AT_EXIT = 2 };

/* ---- The table ---- */

static struct error *tracees__take_records(struct record_sink *sink, const void *records, size_t size)
{
	outbuf__write(&container_of(sink, struct tracees, sink)->records, records, size);
	return NULL;
}

void tracees__init(struct tracees *tracees, struct ptracer *ptracer)
{
	*tracees = (struct tracees){ ptracer, ptracer->source, .reader = call_reader__new(ptracer->source),
				     .sink.deliver = tracees__take_records, .mappings_version = 1 };
}

static void tracee__delete(struct tracee *tracee)
{
	if (tracee)
		intmap__exit(&tracee->nr_calls);
	free(tracee);
}

void tracees__exit(struct tracees *tracees)
{
	intmap__for_each(entry, &tracees->by_tid)
		tracee__delete(entry->value);
	intmap__exit(&tracees->by_tid);
	call_reader__delete(tracees->reader);
	outbuf__exit(&tracees->records);
}

struct tracee *tracees__add(struct tracees *tracees, struct thread_id thread)
{
	struct tracee *tracee = xnew(struct tracee);

	tracee->call.thread = thread;
	tracee->call.caller = task__is_in_nested_namespace(thread.tid) ? CALLER_NESTED : 0;
	intmap__set(&tracees->by_tid, (u32)thread.tid, tracee);
	return tracee;
}

/* ---- Calls ---- */

static bool syscall__is(const struct syscall *syscall, const char *name)
{
	return syscall->name && text__equals(syscall->name, name);
}

static bool syscall__may_map_code(const struct syscall *syscall)
{
	return syscall__is(syscall, "mmap") || syscall__is(syscall, "mmap2") ||
	       syscall__is(syscall, "mprotect");
}

bool ptracer__needs_call(const struct ptracer *ptracer, const struct syscall *syscall)
{
	return syscall__is_traced(syscall) || injections__find(&ptracer->config->injections, syscall) ||
	       syscall__is(syscall, "prctl") ||
	       (evsel__has_user_stack(ptracer->exit) && syscall__may_map_code(syscall));
}

/* The tracer's own names for descriptors lag behind, so these come from /proc. */
static bool tracees__is_on_paths(struct tracees *tracees, const struct tracee *tracee)
{
	struct descriptors *descriptors __cleanup(descriptors__putp) = descriptors__new();
	struct call call = { tracee->syscall, .at_exit = cursor__over(NULL, 0) };
	u32_vec fds __cleanup(vec__exit) = {};

	memcpy(call.args, tracee->call.args, sizeof(call.args));
	call.at_entry = call_reader__copy_entry(tracees->reader, &tracee->call);
	call__list_descriptors(&call, &fds);
	vec__push(&fds, CWD_FD);
	vec__for_each(fd, &fds) {
		char *link __free = process__descriptor(tracee->call.thread.tid, (s32)*fd);
		struct outbuf name __outbuf = {};

		if (link && *link == '/')
			path__resolve(descriptors, CWD_FD, link, &name);
		descriptors__set(descriptors, (s32)*fd, name.len ? outbuf__str(&name) : NULL, false);
	}
	return path_filter__match(&tracees->source->selection->paths, &call, descriptors);
}

static void tracees__inject(struct tracees *tracees, struct tracee *tracee)
{
	const struct injection *injection =
		injections__find(&tracees->ptracer->config->injections, tracee->syscall);
	struct thread_id thread = tracee->call.thread;
	uintptr_t nth;

	if (!injection || tracee->is_ours ||
	    (tracees->source->selection->paths.names.nr && !tracees__is_on_paths(tracees, tracee)))
		return;
	nth = (uintptr_t)intmap__find(&tracee->nr_calls, (uintptr_t)tracee->syscall) + 1;
	intmap__set(&tracee->nr_calls, (uintptr_t)tracee->syscall, (void *)nth);
	if (!injection__strikes(injection, nth))
		return;
	if (injection->has_result && registers__skip_call(thread.tid, injection->result))
		tracee->call.caller |= CALLER_INJECTED;
	if (injection->signal)
		syscall(SYS_tgkill, thread.pid, thread.tid, injection->signal);
}

/* The call that attaching has interrupted may also have ended, and this be the next of its name. */
static bool tracee__restarts(const struct tracee *tracee, const struct syscall *syscall, const u64 *args)
{
	u64 mask = tracee->call.caller & CALLER_COMPAT ? UINT32_MAX : UINT64_MAX;

	if (syscall != tracee->syscall)
		return syscall__is(syscall, "restart_syscall");
	for (int i = 0; i < SYSCALL_MAX_ARGS; i++) {
		if ((args[i] ^ tracee->call.args[i]) & mask)
			return false;
	}
	return true;
}

static void tracees__enter(struct tracees *tracees, struct tracee *tracee, const struct call_info *info)
{
	bool is_compat = sizeof(long) == sizeof(u64) && !(info->arch & __AUDIT_ARCH_64BIT);
	const struct syscall *syscall =
		syscall_table__at(&tracees->source->syscalls.tables[is_compat], info->number_or_result);
	struct remote_call *call = &tracee->call;
	bool is_restart = tracee->will_restart && tracee__restarts(tracee, syscall, info->args);

	tracee->will_restart = false;
	if (is_restart)
		return;
	tracee->syscall = syscall;
	tracee->is_reported =
		syscall__is_traced(syscall) && (!tracee->is_ours || syscall->row->result == RET_EXEC);
	call->caller = (call->caller & CALLER_NESTED) | (is_compat ? CALLER_COMPAT : 0);
	call->number = info->number_or_result;
	for (int i = 0; i < SYSCALL_MAX_ARGS; i++)
		call->args[i] = is_compat ? (u32)info->args[i] : info->args[i];
	if (tracee->is_reported) {
		call_reader__copy_entry(tracees->reader, call);
		tracees__put_report(tracees, tracee, tracees->ptracer->entry);
	}
	tracees__inject(tracees, tracee);
}

static void tracees__leave(struct tracees *tracees, struct tracee *tracee, s64 result)
{
	const struct remote_call *call = &tracee->call;

	if (!tracee->syscall || tracee->will_restart)
		return;
	if (call->args[0] == PR_SET_NAME && syscall__is(tracee->syscall, "prctl"))
		tracees__put_name(tracees, call->thread, false);
	if (evsel__has_user_stack(tracees->ptracer->exit) && (call->args[2] & PROT_EXEC))
		tracees->mappings_version += syscall__may_map_code(tracee->syscall);
	if (tracee->is_reported) {
		call_reader__copy_exit(tracees->reader, call, result);
		tracees__put_report(tracees, tracee, tracees->ptracer->exit);
	}
	tracee->syscall = NULL;
}

/* ---- The lives of tasks ---- */

static void tracees__remove(struct tracees *tracees, struct thread_id thread)
{
	tracees__put_task(tracees, PERF_RECORD_EXIT, thread, thread.pid);
	tracee__delete(intmap__remove(&tracees->by_tid, (u32)thread.tid));
}

/*
 * A new task and its parent stop in either order, and the first stop adds it. `parent` is 0 at the task's own
 * stop, which proves that it is ours even if /proc hides it. By the parent's, it may have come and gone.
 */
static struct tracee *tracees__adopt(struct tracees *tracees, pid_t tid, pid_t parent)
{
	struct thread_id thread = { (pid_t)task__status_number(tid, "Tgid"), tid };

	if (parent && task__status_number(tid, "TracerPid") <= 0)
		return NULL;
	if (thread.pid <= 0)
		thread.pid = tid;
	if (!parent)
		parent = thread.pid != tid ? thread.pid : (pid_t)task__status_number(tid, "PPid");
	tracees__put_task(tracees, PERF_RECORD_FORK, thread, parent);
	tracees__put_name(tracees, thread, false);
	return tracees__add(tracees, thread);
}

/* Any thread may exec. It then takes the place of the first, of whose end nothing else tells. */
static struct tracee *tracees__exec(struct tracees *tracees, struct tracee *first, pid_t pid,
				    pid_t former_tid)
{
	struct tracee *survivor =
		former_tid != pid ? intmap__remove(&tracees->by_tid, (u32)former_tid) : NULL;

	if (survivor) {
		tracees__remove(tracees, first->call.thread);
		survivor->call.thread.tid = pid;
		intmap__set(&tracees->by_tid, (u32)pid, survivor);
	}
	survivor = survivor ?: first;
	survivor->is_ours = false;
	survivor->mappings_version = 0;
	tracees__put_name(tracees, survivor->call.thread, true);
	return survivor;
}

static void tracees__let_go(struct tracees *tracees, struct tracee *tracee)
{
	struct thread_id thread = tracee->call.thread;

	log__error(
		tracees->source->log, LOG_LEVEL_WARNING,
		error__hint(
			error__new(
				"process %d is traced no further: it runs a set-uid or set-gid program, or one with capabilities, which would not get its privileges under ptrace",
				thread.pid),
			"Root can trace it."));
	ptrace(PTRACE_DETACH, thread.tid, NULL, NULL);
	if (thread.tid == tracees->ptracer->capture.workload.pid)
		tracees->ptracer->holds_command = false;
	tracees__remove(tracees, thread);
}

static void tracees__resume(const struct tracees *tracees, const struct tracee *tracee, int signal)
{
	bool runs_to_filter = tracees->ptracer->config->uses_seccomp && !tracee->syscall;

	ptrace(runs_to_filter ? PTRACE_CONT : PTRACE_SYSCALL, tracee->call.thread.tid, NULL, (long)signal);
}

static struct error *tracees__handle_call(struct tracees *tracees, struct tracee *tracee)
{
	struct call_info info;

	/* A task that is killed meanwhile gives ESRCH, and its end comes next. */
	if (syscall(SYS_ptrace, REQUEST_CALL_INFO, tracee->call.thread.tid, sizeof(info), &info) < 0)
		return errno == ESRCH ?
			       NULL :
			       error__hint(error__from_errno(errno, "ptrace cannot read a system call"),
					   "That needs Linux 5.3 or later.");
	if (info.stop == STOP_AT_EXIT) {
		tracees__leave(tracees, tracee, info.number_or_result);
	} else {
		tracees__enter(tracees, tracee, &info);
		if (tracee->syscall->row->result == RET_EXEC && !tracees->ptracer->config->uses_seccomp &&
		    tracee__would_lose_privileges(tracee)) {
			tracees__let_go(tracees, tracee);
			return NULL;
		}
	}
	tracees__resume(tracees, tracee, 0);
	return NULL;
}

/* A task in a stop of job control stays there, and we hear of it when it is continued. */
static void tracees__handle_stop(struct tracees *tracees, struct tracee *tracee, int signal)
{
	bool was_stopped = tracee->is_stopped;
	pid_t tid = tracee->call.thread.tid;

	tracee->is_stopped = signal != SIGTRAP;
	if (tracee->is_stopped && !was_stopped)
		tracees__put_note(tracees, tracee, NOTE_STOP, signal);
	if (tracee->is_stopped)
		ptrace(PTRACE_LISTEN, tid, NULL, NULL);
	else
		tracees__resume(tracees, tracee, 0);
	if (tid == tracees->ptracer->capture.workload.pid)
		tracees->ptracer->command_is_stopped = tracee->is_stopped;
}

static void tracees__handle_event(struct tracees *tracees, struct tracee *tracee, int event)
{
	pid_t tid = tracee->call.thread.tid;
	unsigned long other = 0;

	ptrace(PTRACE_GETEVENTMSG, tid, NULL, &other);
	if (event == PTRACE_EVENT_EXEC)
		tracee = tracees__exec(tracees, tracee, tid, (pid_t)other);
	else if (other && !intmap__find(&tracees->by_tid, other))
		tracees__adopt(tracees, (pid_t)other, tid);
	tracees__resume(tracees, tracee, 0);
}

struct error *tracees__handle(struct tracees *tracees, pid_t tid, int status)
{
	struct tracee *tracee = intmap__find(&tracees->by_tid, (u32)tid);
	int event = status >> 16, signal = WSTOPSIG(status);

	tracees->time = clock__now();
	if (!WIFSTOPPED(status)) {
		if (tracee) {
			tracees__put_note(tracees, tracee, NOTE_END, status);
			tracees__remove(tracees, tracee->call.thread);
		}
		return NULL;
	}
	tracee = tracee ?: tracees__adopt(tracees, tid, 0);
	if (unlikely(tracee->owes_stack)) {
		tracee->owes_stack = false;
		call_reader__copy_entry(tracees->reader, &tracee->call);
		tracees__put_report(tracees, tracee, tracees->source->blocked);
	}

	if (signal == STOP_AT_CALL || event == PTRACE_EVENT_SECCOMP)
		return tracees__handle_call(tracees, tracee);
	if (event == PTRACE_EVENT_STOP) {
		tracees__handle_stop(tracees, tracee, signal);
	} else if (event) {
		tracees__handle_event(tracees, tracee, event);
	} else {
		tracees__put_note(tracees, tracee, NOTE_SIGNAL, signal);
		tracees__resume(tracees, tracee, signal);
	}
	return NULL;
}
