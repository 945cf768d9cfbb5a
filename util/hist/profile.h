/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile adds samples up by (event, context, leaf, stack), which is one hash lookup for each. A
 * *context* is the values of the keys that come from the sample itself, such as its comm. No name is
 * looked up until hists__build() turns these rows into entries, which it can do any number of times.
 *
 *	TRY(profile__open(&profile, &config, session));
 *	TRY(session__run(session, &profile.tool));
 *	hists__build(&hists, &profile, evsel->index, 1);
 */
#pragma once

#include "util/data/cpu-places.h"
#include "util/hist/branch-keys.h"
#include "util/hist/layout.h"
#include "util/hist/merge.h"
#include "util/hist/parallelism.h"
#include "util/hist/stack-pattern.h"

struct tally_row {
	u32 context, leaf, stack;
	struct counts counts;
};

/* The samples of one event. */
struct tally {
	VEC(struct tally_row) rows;
	struct hashidx index;
	u64 nr_with_branches; /* in a profile of branches, the samples that they came with */
	struct counts hidden; /* by the filters on threads */
	u64_vec latencies;    /* by row, if the profile has them */
	u64 hidden_latency;
};

struct profile {
	struct tool tool; /* passes each sample to profile__add() */
	const struct hist_config *config;
	const struct evlist *evlist;
	struct frames *frames;
	struct machine *machine; /* may be NULL */
	struct log *log;	 /* may be NULL */

	/* The configuration's defaults, as the events settle them. */
	bool children, inlines, has_call_trees, counts_branches;
	enum call_order order;
	enum detail detail;
	struct layout layout;
	struct merge merge;
	struct toggle toggle;

	VEC(struct tally) tallies; /* by event */
	struct tuples contexts;
	VEC(struct thread *) threads; /* by context: that of its first sample */
	u64 *values;		      /* of the sample at hand */

	struct sites sites;
	struct outbuf text; /* for profile__intern_text() */

	struct branch branch;
	struct branch_targets targets;

	struct stack_pattern parents; /* for the key of that name */
	struct stack_pattern cuts;    /* the functions whose callees are ignored */

	cpu_place_vec cpus; /* empty unless sockets matter */

	bool has_latency;
	struct parallelism parallelism;
	struct tool *listener; /* gets the records that are no samples; or NULL */
};

/* The arguments must outlive the profile. Call profile__exit() whether or not this fails. */
struct error *profile__init(struct profile *profile, const struct hist_config *config,
			    const struct evlist *evlist, struct frames *frames, struct machine *machine)
	__must_check;
void profile__exit(struct profile *profile);

/* The same for a session on a recording, whose header tells what some keys need. */
struct error *profile__open(struct profile *profile, const struct hist_config *config,
			    struct session *session) __must_check;

/* Call after the run: some columns and warnings depend on what the samples turned out to be. */
void profile__finish(struct profile *profile);

/* `event` is usually the evsel's index; samples of several evsels that share one are a single profile. */
void profile__add(struct profile *profile, const struct resolved_sample *resolved, u32 event, u64 period);

static inline struct tally *profile__tally(struct profile *profile, u32 event)
{
	return vec__slot(&profile->tallies, event);
}

/* Hidden samples count too. */
bool profile__has_samples(struct profile *profile, u32 first_event, u32 nr_events);

static inline const struct site *profile__site(const struct profile *profile, u32 site)
{
	return &profile->sites.all.at[site];
}

/* -1 if it is not known. */
static inline s32 profile__socket(const struct profile *profile, const struct sample *sample)
{
	return (u32)sample->cpu < profile->cpus.nr ? (s32)profile->cpus.at[sample->cpu].socket : -1;
}

/* The interned name of the function on a stack that the parent pattern matches; NULL if none does. */
const char *profile__parent(struct profile *profile, u32 stack);

/* For keys: interns what has been put in profile->text, and empties that. */
u64 profile__intern_text(struct profile *profile);
