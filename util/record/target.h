/* SPDX-License-Identifier: GPL-2.0 */
/* Whom to watch: a command, running processes or threads, a user, cgroups, or whole CPUs. */
#pragma once

#include "util/event/open.h"

struct target {
	string_vec pids, tids;
	string_vec cgroups; /* as struct event_scope has them */
	const char *user;
	const char *cpus;
	bool all_cpus;
	bool descendants; /* of `pids` */
};

/* -a -C -G -p -t -u --descendants */
extern const struct option target_options[];

/* For an OPT_CALLBACK_FLAG() whose field is the tristate that -i turns off. */
option_parser option__no_inherit;

void target__exit(struct target *target);

/* Tasks that already run. With these, -C only narrows where they are watched. */
static inline bool target__has_tasks(const struct target *target)
{
	return target->pids.nr || target->tids.nr || target->user;
}

/* If so, the command is what is watched; otherwise it only says for how long. */
static inline bool target__is_command(const struct target *target)
{
	return !target__has_tasks(target) && !target->all_cpus && !target->cpus && !target->cgroups.nr;
}

static inline bool target__is_system_wide(const struct target *target)
{
	return !target__has_tasks(target) && !target__is_command(target);
}

/* Call it after the options. With only cgroups, or neither a target nor a command, all CPUs are watched. */
void target__apply_defaults(struct target *target, bool has_command, struct log *log);

/* Finds the CPUs and the threads. `command` is the workload's pid, if there is one. */
struct error *target__resolve(const struct target *target, pid_t command, struct event_scope *scope)
	__must_check;

/* Warns if the processes have children that the scope leaves out. */
void target__mention_descendants(const struct target *target, const struct event_scope *scope,
				 struct log *log);

/* Whether the processes or threads that were named are all gone, whatever became of their children. */
bool target__has_exited(const struct target *target, const struct event_scope *scope);
