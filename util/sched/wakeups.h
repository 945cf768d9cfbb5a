/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who ended each wait, in a recording made with `perf record --critical-path`. It has a sample for each wait
 * (util/data/marks.h), and one for each wakeup that a task made, with that task's stack.
 */
#pragma once

#include "util/sched/events.h"
#include "util/session/tool.h"

struct wakeup {
	u64 time;
	s32 waker;
	const char *comm; /* the waker's */
	u32 stack;
};

/* Starts zeroed. */
struct wakeups {
	struct sched_decoder decoder;
	VEC(struct sched_packet) packets; /* by CPU */
	struct intmap pending;		  /* by the tid of the task that was woken */
	struct intmap local_tids;	  /* where a pid namespace gives samples other ids than tracepoints */
};

/* Fails if the events do not have both waits and wakeups. `option` is the one that needs them. */
struct error *wakeups__init(struct wakeups *wakeups, const struct evlist *evlist, const char *option)
	__must_check;
void wakeups__exit(struct wakeups *wakeups);

/* Takes every sample, in time order. Returns whether it was one of the scheduler's tracepoints. */
bool wakeups__note(struct wakeups *wakeups, const struct resolved_sample *resolved);

/* For the sample of a wait: the wakeup by a task that ended it. False if there was none. */
bool wakeups__take(struct wakeups *wakeups, const struct sample *wait, struct wakeup *found);
