// SPDX-License-Identifier: GPL-2.0
/* Taking hold of tasks, and the reasons not to. */
#include <errno.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include "lib/clock.h"
#include "lib/compat.h"
#include "util/event/system.h"
#include "util/event/task-status.h"
#include "util/trace/decode/decode.h"
#include "util/trace/notes.h"
#include "util/trace/ptrace/tracees.h"
#include "util/trace/source-parts.h"

static struct error *explain_refusal(struct thread_id thread, bool is_command, int errnum)
{
	struct error *err = error__from_errno(errnum, "cannot attach to %s %d with ptrace",
					      thread.pid == thread.tid ? "process" : "thread", thread.tid);
	s64 tracer = task__status_number(thread.tid, "TracerPid"),
	    scope = sysctl__kernel("yama/ptrace_scope", 0);

	if (tracer > 0)
		return error__hint(err, "Process %" PRId64 " is tracing it already.",
				   task__status_number((pid_t)tracer, "Tgid"));
	if (geteuid() && task__status_number(thread.tid, "Uid") != geteuid())
		return error__hint(err, "It is another user's. Run as root.");
	if (scope == 1 && !is_command)
		return error__hint(
			err, "Yama forbids attaching to what runs already: kernel.yama.ptrace_scope is 1. "
			     "Let perf start the program, run as root, or have root set it to 0.");
	if (scope > 1)
		return error__hint(err,
				   "Yama forbids it: kernel.yama.ptrace_scope is %" PRId64 ". Run as root%s.",
				   scope, scope > 2 ? ", and without ptrace" : "");
	return error__hint(
		err, "It may have changed its credentials, or a sandbox may forbid ptrace. Run as root.");
}

static long ptracer__options(const struct ptracer *ptracer)
{
	const struct capture_config *config = ptracer->capture.config;
	bool inherits = !ptracer->source->config->no_inherit && !config->target.tids.nr;

	return PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC |
	       (ptracer->config->uses_seccomp ? PTRACE_O_TRACESECCOMP : 0) |
	       (inherits ? PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK : 0);
}

/* A thread has to be interrupted before its calls can be traced, so its present call is looked up first. */
static struct error *tracees__seize(struct tracees *tracees, struct thread_id thread)
{
	const struct capture *capture = &tracees->ptracer->capture;
	bool is_command = target__is_command(&capture->config->target);
	struct registers registers;
	struct remote_call call;
	struct tracee *tracee;

	if (ptrace(PTRACE_SEIZE, thread.tid, NULL, ptracer__options(tracees->ptracer))) {
		int errnum = errno;

		/* One that is ours already was born to a thread that we hold, and will soon stop. */
		if (errnum == ESRCH || capture->scope.skip_refused || strchr("ZX", task__state(thread.tid)) ||
		    task__status_number(thread.tid, "TracerPid") == gettid())
			return NULL;
		return explain_refusal(thread, is_command, errnum);
	}
	tracee = tracees__add(tracees, thread);
	tracee->is_ours = is_command;
	if (!is_command && remote_call__find_blocked(&call, thread, &registers)) {
		tracee->call = call;
		tracee->syscall = syscall_table__at(
			&tracees->source->syscalls.tables[call.caller & CALLER_COMPAT], call.number);
		tracee->is_reported = syscall__is_traced(tracee->syscall);
		tracee->will_restart = true;
	}
	ptrace(PTRACE_INTERRUPT, thread.tid, NULL, NULL);
	return NULL;
}

/* A thread that is held starts no other unseen, so a listing that shows no new one is the last. */
static struct error *tracees__seize_all(struct tracees *tracees, struct thread_map *threads,
					bool takes_processes)
{
	for (size_t next = 0; next < thread_map__nr(threads);) {
		for (; next < thread_map__nr(threads); next++)
			TRY(tracees__seize(tracees, threads->threads.at[next]));
		if (takes_processes)
			thread_map__refresh(threads);
	}
	if (!tracees->by_tid.nr)
		return error__hint(
			error__new("ptrace cannot attach to any of the target's threads"),
			"They have ended, are another user's, or kernel.yama.ptrace_scope forbids it.");
	return NULL;
}

static void tracees__put_blocked(struct tracees *tracees)
{
	intmap__for_each(entry, &tracees->by_tid) {
		struct tracee *tracee = entry->value;

		tracee->owes_stack = tracee->is_reported && evsel__has_user_stack(tracees->source->blocked);
		if (tracee->is_reported && !tracee->owes_stack) {
			call_reader__copy_entry(tracees->reader, &tracee->call);
			tracees__put_report(tracees, tracee, tracees->source->blocked);
		}
	}
}

struct error *tracees__attach(struct tracees *tracees)
{
	struct capture *capture = &tracees->ptracer->capture;
	const struct target *target = &capture->config->target;
	struct synth synth __cleanup(synth__exit) = {
		.sink = &tracees->sink, .evlist = capture->evlist, .log = capture->log, .omits_maps = true
	};

	TRY(tracees__seize_all(tracees, &capture->scope.threads,
			       target__has_tasks(target) && !target->tids.nr));
	if (target__is_command(target))
		TRY(synth__comm(&synth, capture->workload.pid, capture->workload.pid, WORKLOAD_COMM));
	else
		TRY(synth__tasks(&synth, &capture->scope.threads));
	TRY(trace_source__deliver_settings(tracees->source, CLOCK_MONOTONIC, &tracees->sink));
	if (trace_source__follows_descriptors(tracees->source))
		TRY(notes__deliver_descriptors(tracees->source->notes, &capture->scope, &tracees->sink));
	tracees->time = clock__now();
	tracees__put_blocked(tracees);
	return NULL;
}

static bool gains_privileges(const char *path)
{
	struct statvfs mount;
	struct stat file;

	if (stat(path, &file) || access(path, X_OK) || statvfs(path, &mount) || (mount.f_flag & ST_NOSUID))
		return false;
	return ((file.st_mode & S_ISUID) && file.st_uid != geteuid()) ||
	       ((file.st_mode & S_ISGID) && (file.st_mode & S_IXGRP) && file.st_gid != getegid()) ||
	       getxattr(path, "security.capability", NULL, 0) > 0;
}

bool tracee__would_lose_privileges(const struct tracee *tracee)
{
	bool has_directory = tracee->syscall->row->args[0].type == &arg_dirfd;
	s32 directory = has_directory ? (s32)tracee->call.args[0] : AT_FDCWD;
	pid_t tid = tracee->call.thread.tid;
	char *name __free = geteuid() ? task__read_path(tid, tracee->call.args[has_directory]) : NULL,
		   *path __free = NULL;

	if (!name)
		return false;
	if (*name == '/' || directory == AT_FDCWD)
		path = xasprintf("/proc/%d/%s/%s", tid, *name == '/' ? "root" : "cwd", name);
	else
		path = xasprintf("/proc/%d/fd/%d%s%s", tid, directory, *name ? "/" : "", name);
	return gains_privileges(path) && !task__status_number(tid, "NoNewPrivs");
}
