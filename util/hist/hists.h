/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of one event, or of a group of events side by side: one table of a report. */
#pragma once

#include "lib/prefetch.h"
#include "util/hist/forest.h"
#include "util/hist/profile.h"

#define NO_ROW UINT32_MAX

/* Of one entry, for one event. */
struct hist_stats {
	struct counts self;
	u64 children; /* the period of every sample that has the entry on its stack */
};

/* The same, for one of the layout's measures. */
struct measure_sums {
	u64 self, children;
};

struct hist_entry {
	u32 id; /* its position in hists.stats */
	u32 context;
	u32 hist_frame;	    /* one of those that it stands for */
	u32 key_values;	    /* that frame's */
	const char *parent; /* the value of the key of that name */

	/* These are about the first event. Both lists run backwards through the forest. */
	u32 depth;     /* of its call tree, before that is pruned */
	u32 root;      /* of its tree in the forest */
	u32 last_row;  /* the rows of its own samples that have a stack, linked by hists.previous_row */
	u32 last_call; /* under --children, the nodes that are this entry, linked by hists.previous_call */
};

static inline bool hist_entry__has_stacks(const struct hist_entry *entry)
{
	return entry->last_row != NO_ROW || entry->last_call != NO_NODE;
}

struct hists {
	struct profile *profile;
	u32 first_event, nr_events, nr_measures;
	VEC(struct hist_entry) entries; /* in the order that the layout asks for */

	/* A *member* is one of the events, counted from the first. */
	VEC(struct hist_stats) stats;  /* by entry and member */
	VEC(struct measure_sums) sums; /* by entry, member and measure */
	struct counts *totals;	       /* by member: what percentages are of */
	u64 *measure_totals;	       /* by member and measure */

	/* In the order of callers, the list of calls leaves out those that lie below another. */
	struct forest forest;
	u32_vec previous_row,
		previous_call; /* by the forest's rows and nodes; NO_ROW and NO_NODE end a list */
};

/* Takes the events from `first_event` on. The first one's stacks make the call trees. */
void hists__build(struct hists *hists, struct profile *profile, u32 first_event, u32 nr_events);
void hists__exit(struct hists *hists);

/* One for each member. */
static inline struct hist_stats *hists__stats(const struct hists *hists, const struct hist_entry *entry)
{
	return &hists->stats.at[(size_t)entry->id * hists->nr_events];
}

static inline struct measure_sums *hists__sums(const struct hists *hists, const struct hist_entry *entry,
					       u32 member, u32 slot)
{
	return &hists->sums.at[((size_t)entry->id * hists->nr_events + member) * hists->nr_measures + slot];
}

static inline u64 *hists__measure_total(const struct hists *hists, u32 member, u32 slot)
{
	return &hists->measure_totals[(size_t)member * hists->nr_measures + slot];
}

/* The period that --percent-limit and the call trees go by. */
static inline u64 hists__period(const struct hists *hists, const struct hist_entry *entry)
{
	const struct hist_stats *stats = hists__stats(hists, entry);

	return hists->profile->children ? stats->children : stats->self.period;
}

/* The number in a column that is no key. */
static inline u64 hists__number(const struct hists *hists, const struct hist_entry *entry,
				const struct column *column, u32 member)
{
	const struct hist_stats *stats = &hists__stats(hists, entry)[member];

	if (column->measure) {
		const struct measure_sums *sums = hists__sums(hists, entry, member, column->slot);

		return column->counts_callees ? sums->children : sums->self;
	}
	if (column->counts_callees)
		return stats->children;
	return column->counts_samples ? stats->self.nr_samples : stats->self.period;
}

static inline double hists__percent(const struct hists *hists, const struct hist_entry *entry,
				    const struct column *column, u32 member)
{
	bool has_own_total = column->measure && column->measure->has_own_total;

	return percent_of(hists__number(hists, entry, column, member),
			  has_own_total ? *hists__measure_total(hists, member, column->slot) :
					  hists->totals[member].period);
}

/* The percentage that --percent-limit goes by. */
double hists__leading_percent(const struct hists *hists, const struct hist_entry *entry);

static inline u64 hists__key_value(const struct hists *hists, const struct hist_entry *entry,
				   const struct column *key)
{
	const struct profile *profile = hists->profile;

	if (key->kind == KEY_OF_SAMPLE)
		return tuples__value(&profile->contexts, entry->context, key->slot);
	if (key->kind == KEY_OF_FRAME)
		return tuples__value(&profile->state.hist_frames.key_values, entry->key_values, key->slot);
	return (uintptr_t)entry->parent;
}

static inline struct cell hists__cell(const struct hists *hists, const struct hist_entry *entry,
				      const struct column *key)
{
	return (struct cell){
		.state = &hists->profile->state,
		.thread = hists->profile->threads.at[entry->context],
		.frame = profile__hist_frame(hists->profile, entry->hist_frame),
		.counts = &hists__stats(hists, entry)->self,
		.value = hists__key_value(hists, entry, key),
	};
}

/*
 * Sorted entries have their data all over memory. A loop over many of them calls this for one some way ahead.
 */
static inline void hists__prefetch(const struct hists *hists, const struct hist_entry *entry)
{
	const struct tuples *values = &hists->profile->state.hist_frames.key_values;

	prefetch(hists__stats(hists, entry), 0, 1);
	prefetch(profile__hist_frame(hists->profile, entry->hist_frame), 0, sizeof(struct hist_frame));
	prefetch(values->values.at, (size_t)entry->key_values * values->width * sizeof(u64), 1);
}

#define HISTS_PREFETCH_DISTANCE 8

/* The same for a loop over the hists' own entries, which has come to `index`. */
static inline void hists__prefetch_after(const struct hists *hists, size_t index)
{
	if (index + HISTS_PREFETCH_DISTANCE < hists->entries.nr)
		hists__prefetch(hists, &hists->entries.at[index + HISTS_PREFETCH_DISTANCE]);
}

/* Appends zeroed stats for one more entry, and returns its id. */
u32 hists__add_stats(struct hists *hists);

/* Adds the stats of one entry to those of another. */
void hists__add_up(const struct hists *hists, const struct hist_entry *sum, const struct hist_entry *more);

/*
 * Puts items that each start with an entry into the layout's order, and keeps that of ties. Given
 * `only_key`, it goes by the measures and that key.
 */
void hists__sort(const struct hists *hists, void *items, size_t nr, size_t size,
		 const struct column *only_key);
