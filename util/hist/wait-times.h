/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How long the waits of a recording took. A profile only adds periods up, and a percentile needs each of
 * them, so this keeps every wait. They are grouped by the sort keys, whose frame is the innermost one in user
 * space, or in the user's own code: the kernel's is the same for every wait.
 */
#pragma once

#include "util/hist/hists.h"

/* The times are in nanoseconds. */
struct wait_group {
	struct hist_entry entry; /* has only what its keys need */
	bool was_preempted;
	u64 total, nr, p99, longest;
};

struct timed_wait {
	u32 context, leaf, stack, group;
	u64 nsec;
	bool was_preempted;
};

struct wait_times {
	struct tool tool;
	struct hist_config config;
	struct profile profile; /* it has the keys and names the frames, but gets no samples */
	VEC(struct timed_wait) waits;
	VEC(struct wait_group) groups; /* the largest total first */
};

/* Runs the session. Start from a zeroed struct, and call wait_times__exit() whether or not this fails. */
struct error *wait_times__collect(struct wait_times *times, const struct hist_config *config,
				  struct session *session) __must_check;
void wait_times__exit(struct wait_times *times);

static inline struct cell wait_times__cell(struct wait_times *times, const struct wait_group *group,
					   const struct column *key)
{
	static struct hist_stats no_counts;

	return hists__cell(&(struct hists){ .profile = &times->profile, .stats.at = &no_counts },
			   &group->entry, key);
}
