// SPDX-License-Identifier: GPL-2.0
#include "util/record/target.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>

#include "lib/compat.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"

/* An empty name keeps an event's place in the list. */
static struct error *option__cgroups(void *field, const char *arg, bool negated __maybe_unused)
{
	char *list __free = xstrdup(arg);
	string_vec *cgroups = field;

	if (!arg[strspn(arg, ",")])
		return error__new("it names no cgroup");
	for (char *rest = list; rest;)
		vec__push(cgroups, xstrdup(strsep(&rest, ",")));
	return NULL;
}

struct error *option__no_inherit(void *field, const char *arg, bool negated)
{
	return option__tristate(field, arg, !negated);
}

#define OPTION_STRUCT struct target
const struct option target_options[] = {
	OPT_BOOL('a', "all-cpus", all_cpus, "watch everything that runs, on all CPUs"),
	OPT_STRING('C', "cpu", cpus, "cpus", "watch only these CPUs, such as 0,2-5"),
	OPT_CALLBACK('G', "cgroup", cgroups, "names", "watch only this cgroup, or one for each event",
		     option__cgroups),
	OPT_LIST('p', "pid", pids, "pids", "watch these running processes"),
	OPT_BOOL(0, "descendants", descendants, "with -p, also watch the children that they have already"),
	OPT_LIST('t', "tid", tids, "tids", "watch these running threads"),
	OPT_STRING('u', "uid", user, "user", "watch the running processes of this user"),
	OPT_END(),
};

void target__exit(struct target *target)
{
	string_vec__exit(&target->pids);
	string_vec__exit(&target->tids);
	string_vec__exit(&target->cgroups);
}

void target__apply_defaults(struct target *target, bool has_command, struct log *log)
{
	if (target->all_cpus && target__has_tasks(target)) {
		log__warning(log, "-a has no effect together with -p, -t or -u");
		target->all_cpus = false;
	}
	if ((target__is_command(target) && !has_command) ||
	    (target->cgroups.nr && !target->cpus && !target__has_tasks(target)))
		target->all_cpus = true;
}

static struct error *target__resolve_cpus(const struct target *target, struct cpu_map *cpus)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	struct outbuf list __outbuf = {};

	if (!target->cpus)
		return sysfs__online_cpus(cpus);
	TRY(sysfs__online_cpus(&online));
	TRY(cpu_map__parse(cpus, target->cpus));
	if (!cpu_map__nr(cpus))
		return error__usage("the list of CPUs is empty");
	cpu_map__print(&online, &list);
	cpu_map__for_each(cpu, cpus) {
		if (!cpu_map__has(&online, *cpu))
			return error__hint(error__new("CPU %d is not online", *cpu),
					   "The online CPUs are %s.", outbuf__str(&list));
	}
	return NULL;
}

static struct error *add_tasks(struct thread_map *threads, const string_vec *ids, const char *kind,
			       bool (*add)(struct thread_map *, pid_t))
{
	vec__for_each(text, ids) {
		u64 id;

		if (!text__to_u64(*text, &id) || id > INT_MAX)
			return error__usage("'%s' is not a %s id", *text, kind);
		if (!add(threads, (pid_t)id))
			return error__new("there is no %s %s", kind, *text);
	}
	return NULL;
}

static struct error *add_user(struct thread_map *threads, const char *user)
{
	const struct passwd *entry = getpwnam(user);
	u64 uid = entry ? entry->pw_uid : 0;

	if (!entry && (!text__to_u64(user, &uid) || uid >= USER_ANY))
		return error__new("there is no user '%s'", user);
	return thread_map__add_user(threads, uid) ? NULL : error__new("the user %s has no processes", user);
}

struct error *target__resolve(const struct target *target, pid_t command, struct event_scope *scope)
{
	if (target->cgroups.nr && target__has_tasks(target))
		return error__usage("-G cannot be combined with -p, -t or -u");
	if (target->descendants && !target->pids.nr)
		return error__hint(error__usage("--descendants needs -p"),
				   "The children of a command are always watched.");
	vec__for_each(cgroup, &target->cgroups)
		vec__push(&scope->cgroups, xstrdup(*cgroup));
	scope->command = command;
	TRY(target__resolve_cpus(target, &scope->cpus));
	if (!target__has_tasks(target)) {
		pid_t pid = target__is_command(target) ? command : THREAD_ANY;

		thread_map__add(&scope->threads, pid, pid);
		return NULL;
	}
	TRY(add_tasks(&scope->threads, &target->pids, "process", thread_map__add_process));
	if (target->descendants)
		thread_map__add_descendants(&scope->threads);
	TRY(add_tasks(&scope->threads, &target->tids, "thread", thread_map__add_thread));
	scope->skip_refused = target->user;
	return target->user ? add_user(&scope->threads, target->user) : NULL;
}

void target__mention_descendants(const struct target *target, const struct event_scope *scope,
				 struct log *log)
{
	struct thread_map all __cleanup(thread_map__exit) = {};
	size_t nr;

	if (!target->pids.nr || target->descendants || !log__shows(log, LOG_LEVEL_WARNING))
		return;
	thread_map__for_each(thread, &scope->threads)
		thread_map__add(&all, thread->pid, thread->tid);
	nr = thread_map__add_descendants(&all);
	if (nr)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("the target has %zu child process%s that %s not watched",
						  nr, nr > 1 ? "es" : "", nr > 1 ? "are" : "is"),
				       "--descendants adds the children that exist already."));
}

/* A process that its parent has yet to wait for has exited too. */
static bool has_exited(pid_t pid)
{
	int fd __close = (int)syscall(SYS_pidfd_open, pid, 0);

	if (fd >= 0)
		return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) > 0;
	return kill(pid, 0) && errno == ESRCH;
}

bool target__has_exited(const struct target *target, const struct event_scope *scope)
{
	if (!target__has_tasks(target) || target->user)
		return false;
	thread_map__for_each(thread, &scope->threads) {
		if (!has_exited(target->pids.nr ? thread->pid : thread->tid))
			return false;
	}
	return true;
}
