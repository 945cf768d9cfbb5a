/* SPDX-License-Identifier: GPL-2.0 */
/* Opens events in the kernel, for sampling or for counting, and turns them on and off. */
#pragma once

#include "lib/log.h"
#include "util/event/evlist.h"
#include "util/event/thread-map.h"

/* Where events count. A zeroed scope is empty. */
struct event_scope {
	struct cpu_map cpus;	   /* or CPU_ANY alone */
	struct thread_map threads; /* or THREAD_ANY alone */
	pid_t command;		   /* for the events that follow it */
	string_vec cgroups;	   /* one for all events, or one for each in turn, where "" is none */
	bool skip_refused;	   /* a thread that we may not watch is left out, like one that has exited */

	/* Stands in for evsel__open_at(), so that a test can play another kernel. Usually NULL. */
	int (*open_at)(const struct evsel *evsel, pid_t tid, int cpu, int group_fd);
};

void event_scope__exit(struct event_scope *scope);

/* At the end of a run that was to cover every CPU: warns of those that have come online since it began. */
void event_scope__check_new_cpus(const struct event_scope *scope, struct log *log);

/*
 * Opens one event of the list, after its leader, on each of its CPUs for each thread, and gives the list
 * its ids. An event takes the scope's CPUs, unless it is limited to its own: then it keeps those that
 * the scope has, and with none left has nothing to open. Where the kernel refuses, the event falls
 * back to what it accepts, and is renamed to match. An error leaves the event closed, and has the kernel's
 * errno.
 */
struct error *evlist__open_one(struct evlist *evlist, struct evsel *evsel, const struct event_scope *scope,
			       struct log *log) __must_check;
struct error *evlist__open(struct evlist *evlist, const struct event_scope *scope, struct log *log)
	__must_check;

/* Fails if the scope has a cgroup that no event would get. evlist__open() does this first. */
struct error *evlist__check_cgroups(const struct evlist *evlist, const struct event_scope *scope)
	__must_check;

/* Whether an errno of evlist__open_one() means that the machine does not have the event. */
bool errno__is_unsupported_event(int errnum);

/* A group follows its leader. The second leaves dummy events alone, so that tasks are still tracked. */
void evsel__set_enabled(const struct evsel *evsel, bool enabled);
void evlist__set_enabled(const struct evlist *evlist, bool enabled);

/*
 * The bare system call. For an event with a cgroup, `tid` is the group's descriptor. Returns a descriptor, or
 * -1 with errno set.
 */
int evsel__open_at(const struct evsel *evsel, pid_t tid, int cpu, int group_fd);

/* Room for what read() gives: a count and two times, then a value, an id and a loss for each member. */
static inline size_t evsel__read_size(const struct evsel *evsel)
{
	return (3 + 3 * (size_t)evsel->leader->nr_members) * sizeof(u64);
}
