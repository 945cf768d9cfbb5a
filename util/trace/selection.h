/* SPDX-License-Identifier: GPL-2.0 */
/* What to trace, as -e and the options like it say. A zeroed selection is every system call. */
#pragma once

#include "lib/options.h"
#include "util/event/evlist.h"
#include "util/trace/path-filter.h"

enum fault_kinds { FAULTS_MAJOR = 1, FAULTS_MINOR = 2 };

struct selection {
	string_vec included, excluded; /* globs, and classes after a % */
	bool has_events;
	u64_vec event_limits; /* by evsel->index, from /nr=N/; 0 for none */
	enum tristate syscalls;
	u32 faults;
	bool runtime; /* --sched */
	u32_vec ignored_pids;
	struct path_filter paths;
	enum tristate signals; /* with stops and ends */
	u64 hidden_signals;    /* bit 0 for signal 1 */
};

void selection__exit(struct selection *selection);

/* One -e: system calls go into the selection, and other events into `events`. */
struct error *selection__parse(struct selection *selection, const char *text, struct evlist *events)
	__must_check;

/* Naming only other events turns the calls off. */
static inline bool selection__has_syscalls(const struct selection *selection)
{
	return tristate__or(selection->syscalls,
			    selection->included.nr || selection->excluded.nr || !selection->has_events);
}

/* The list of -e signal=: names or numbers, "all" or "none", and a '!' before those to leave out. */
struct error *selection__parse_signals(struct selection *selection, const char *text) __must_check;

/* "SIGSEGV", "segv" or "11". */
struct error *signal__parse(const char *text, u32 *number) __must_check;

bool selection__names(const struct selection *selection, const struct syscall *call);

/* Marks the calls to show, and those that must be followed for their descriptors to have names. */
void selection__apply(const struct selection *selection, struct syscalls *syscalls);

/* The kind of page faults that an event samples, or 0. */
static inline u32 evsel__faults(const struct evsel *evsel)
{
	return evsel__is_software(evsel, PERF_COUNT_SW_PAGE_FAULTS_MAJ) ? FAULTS_MAJOR :
	       evsel__is_software(evsel, PERF_COUNT_SW_PAGE_FAULTS_MIN) ? FAULTS_MINOR :
									  0;
}
