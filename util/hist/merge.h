/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Several events as one profile: the same event on several kinds of core, or running and waiting as
 * wall-clock time. The samples of merged events count as those of one of them, their *target*.
 */
#pragma once

#include "util/hist/config.h"
#include "util/hist/running-time.h"

/* As a target: the sample counts nowhere. Only a critical path and the wakers leave samples out. */
#define MERGE_NOWHERE UINT32_MAX

enum wait_kind { WAIT_NONE, WAIT_BLOCKED, WAIT_PREEMPTED, NR_WAIT_KINDS };

struct merged_event {
	u32 target;
	char *name;    /* for the target of others: the names of them all, joined by " + " */
	bool is_wait;  /* its samples are the waits of a wall-clock profile */
	bool is_timed; /* its samples weigh their running time, and not their period */
};

/* A zeroed one merges nothing. */
struct merge {
	VEC(struct merged_event) events;
	const struct evsel *wall; /* the target that has the wall-clock profile, or NULL */
	struct running_time running;

	/* "[blocked]" and "[preempted]", with which the stack of a wait ends. */
	u32 wait_frames[NR_WAIT_KINDS];

	struct wait_causes *causes; /* NULL unless the profile follows wakeups */
};

struct error *merge__init(struct merge *merge, const struct hist_config *config, const struct evlist *evlist,
			  struct frames *frames, struct machine *machine) __must_check;
void merge__exit(struct merge *merge);

/* Call before the first sample of a recording, whose session may drop some of the waits. */
static inline void merge__read_from(struct merge *merge, const struct session *session)
{
	merge->running.knows_switches &= !session->config->cpus;
}

/* Call it then too, if the configuration can ask for the critical path or the wakers. It adapts the tool. */
struct error *merge__follow_wakeups(struct merge *merge, const struct hist_config *config,
				    struct session *session, struct tool *tool) __must_check;

/* Prints nothing unless the profile is of the critical path. */
void merge__print_chain(const struct merge *merge, struct outbuf *out);

/* The index of the event that this one's samples count for. */
static inline u32 merge__target(const struct merge *merge, const struct evsel *evsel)
{
	return evsel->index < merge->events.nr ? merge->events.at[evsel->index].target : evsel->index;
}

/* What an event's profile is called. */
static inline const char *merge__name(const struct merge *merge, const struct evsel *evsel)
{
	return (evsel->index < merge->events.nr ? merge->events.at[evsel->index].name : NULL) ?: evsel->name;
}

/* Whether the periods of an event's profile are nanoseconds. */
bool merge__counts_time(const struct merge *merge, const struct evsel *evsel);

/*
 * Takes every sample in time order, gives it the stack and period that it counts with, and returns its
 * target.
 */
u32 merge__apply(struct merge *merge, struct frames *frames, struct resolved_sample *resolved, u64 *period);

enum wait_kind merge__wait_kind(const struct merge *merge, u32 frame);
