/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Profiles: what report, top, diff and annotate add samples up in. This is the folder's main header.
 *
 * A profile is built in two steps, so that a sample costs little. While the samples come, they are only added
 * to *rows*, one for each distinct event, context, leaf and stack. A *context* is the values of the sort keys
 * that come from the sample itself, such as its comm. A row holds the sum of its samples' periods, their
 * number, and any other measure that a column needs. No name is looked up in this step.
 *
 * Then hists__build() turns the rows into the *entries* of a table, which it can do any number of times. It
 * names the frames (hist-frames.h), merges the stacks into trees (forest.h), credits each entry in one walk
 * over those, and sorts. An entry's call tree (call-tree.h) is built only when it is shown. Which columns
 * there are is the profile's layout (layout.h, column.h).
 *
 *	TRY(profile__open(&profile, &config, session));
 *	TRY(session__run(session, &profile.tool));
 *	hists__build(&hists, &profile, evsel->index, 1);
 */
#pragma once

#include "util/hist/counts.h"
#include "util/hist/layout.h"
#include "util/hist/picks.h"
#include "util/hist/stack-pattern.h"

#define NR_CACHED_THREADS 64
#define NR_QUEUED_SAMPLES 32

struct profile_row {
	u32 context, leaf, stack;
	struct counts counts;
};

/* The samples of one event. */
struct event_rows {
	VEC(struct profile_row) rows;
	u64_vec measures; /* by row, and then by the slots of the layout's measures */
	struct hashidx index;
	u64 nr_with_branches; /* in a profile of branches, the samples that they came with */

	/* What the filters on threads hide. The measures are empty until there is something. */
	struct counts hidden;
	u64_vec hidden_measures;
};

/* What the keys and the filters made of a thread's last sample. */
struct cached_thread {
	const char *comm;
	s32 pid, tid;
	u32 context;
};

struct queued_sample {
	struct profile_row row;
	u32 event, hash;
};

struct profile {
	struct tool tool; /* passes each sample to profile__add() */
	const struct hist_config *config;
	const struct evlist *evlist;
	struct frames *frames;
	struct machine *machine; /* may be NULL */
	struct log *log;	 /* may be NULL */
	struct tool *listener;	 /* gets the records that are no samples; or NULL */

	/* The configuration, with its defaults chosen to suit the events. */
	bool children, has_call_trees, counts_branches, keeps_branch_stats, follows_switches;
	enum call_order order;
	struct naming naming;
	struct layout layout;
	struct merge merge;
	struct toggle toggle;
	struct stack_pattern parents;	   /* for the key of that name */
	struct stack_pattern stack_search; /* the browser's: samples whose stacks lack it are hidden */
	struct stack_pattern cuts;	   /* the functions whose callees are ignored */

	VEC(struct event_rows) events; /* read them through profile__rows(), or after profile__flush() */
	struct tuples contexts;
	VEC(struct thread *) threads; /* by context: that of its first sample */
	struct column_state state;
	struct picks picks;
	u32_vec last_stacks; /* by the thread's serial, for config->borrows_stacks */
	u64 *values;	     /* of the sample at hand */
	u32_vec history;     /* likewise, for --branch-history */

	/* These spare most samples the keys and the filters. */
	bool contexts_go_by_thread;
	struct cached_thread cached_threads[NR_CACHED_THREADS];

	/*
	 * A row is seldom in the processor's cache. Samples wait here, so that many can be fetched at once.
	 */
	struct queued_sample queue[NR_QUEUED_SAMPLES];
	u32 nr_queued;
};

/* The arguments must outlive the profile. Call profile__exit() whether or not this fails. */
struct error *profile__init(struct profile *profile, const struct hist_config *config,
			    const struct evlist *evlist, struct frames *frames, struct machine *machine)
	__must_check;
void profile__exit(struct profile *profile);

bool evlist__has_stacks(const struct evlist *evlist);

/* The part of profile__init() that chooses the defaults, and refuses what the events cannot give. */
struct error *profile__choose_defaults(struct profile *profile) __must_check;

/* The same as profile__init() for a session on a recording, whose header tells what some keys need. */
struct error *profile__open(struct profile *profile, const struct hist_config *config,
			    struct session *session) __must_check;

/* Call after the run: some columns and warnings depend on what the samples turned out to be. */
void profile__finish(struct profile *profile);

/* `event_index` is usually the evsel's; samples of several evsels that share one are a single profile. */
void profile__add(struct profile *profile, const struct resolved_sample *resolved, u32 event_index,
		  u64 period);

/* Brings the rows up to date with the samples that were added. */
void profile__flush(struct profile *profile);

static inline struct event_rows *profile__rows(struct profile *profile, u32 event)
{
	profile__flush(profile);
	return vec__slot(&profile->events, event);
}

/* Call when rows have moved or changed their ids. */
void event_rows__reindex(struct event_rows *event);

/* The id of the context that profile->values holds. */
u32 profile__intern_context(struct profile *profile, struct thread *thread);

/* For a tool that adds samples up in its own way. False if the filters on threads hide this one. */
bool profile__context_of(struct profile *profile, const struct resolved_sample *resolved, u32 *context);

/* Hidden samples count too. */
bool profile__has_samples(struct profile *profile, u32 first_event, u32 nr_events);

static inline const struct hist_frame *profile__hist_frame(const struct profile *profile, u32 id)
{
	return hist_frames__at(&profile->state.hist_frames, id);
}

static inline void profile__print_label(const struct profile *profile, u32 hist_frame, struct outbuf *out)
{
	hist_frames__print_label(&profile->state.hist_frames, profile__hist_frame(profile, hist_frame), out);
}

/* The interned name of the function on a stack that the parent pattern matches; NULL if none does. */
const char *profile__parent(struct profile *profile, u32 stack);
