/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Several events as one profile: the same event on several kinds of core, or running and waiting as
 * wall-clock time. The samples of merged events go to the tally of the first of them.
 */
#pragma once

#include "util/hist/config.h"
#include "util/session/session.h"

enum wait_kind { WAIT_NONE, WAIT_BLOCKED, WAIT_PREEMPTED, NR_WAIT_KINDS };

struct merged_event {
	u32 tally;
	u64 weight; /* that each sample has; 0 for its own period */
	bool is_wait;
};

/* A zeroed one merges nothing. */
struct merge {
	VEC(struct merged_event) events;
	u32 wait_frames[NR_WAIT_KINDS]; /* "[blocked]" and "[preempted]", with which the stack of a wait ends
					 */
};

struct error *merge__init(struct merge *merge, const struct hist_config *config, const struct evlist *evlist,
			  struct frames *frames, struct machine *machine) __must_check;
void merge__exit(struct merge *merge);

/* A clock, or a counter that is sampled at a frequency: that many samples are a second of running. */
bool evsel__tells_running_time(const struct evsel *evsel);

static inline u32 merge__tally(const struct merge *merge, const struct evsel *evsel)
{
	return evsel->index < merge->events.nr ? merge->events.at[evsel->index].tally : evsel->index;
}

/* Gives a sample the stack and period that it counts with, and returns its tally. */
u32 merge__place(const struct merge *merge, struct frames *frames, struct resolved_sample *resolved,
		 u64 *period);

enum wait_kind merge__wait_kind(const struct merge *merge, u32 frame);

/* The names of the events that share a tally, joined by " + ". */
void merge__print_names(const struct merge *merge, const struct evlist *evlist, u32 tally,
			struct outbuf *out);
