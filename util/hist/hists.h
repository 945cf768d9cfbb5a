/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of one event, or of a group of events side by side: one table of a report. */
#pragma once

#include "util/hist/forest.h"

#define NO_ANCHOR 0

/* Where an entry's call tree starts, in the forest. */
struct anchor {
	u32 node;
	u32 next; /* of the same list, whose nodes fall */
	struct counts counts;
};

struct hist_entry {
	u32 id; /* its place in hists.stats */
	u32 context;
	u32 site;	    /* one of those that it stands for */
	const char *parent; /* the value of the key of that name */

	/* These are about the first event. */
	u32 depth;  /* of its call tree, before that is pruned */
	u32 root;   /* of its tree in the forest */
	u32 tips;   /* the list of anchors where its own samples' stacks end */
	u32 passes; /* the list of anchors where the stacks of other samples first meet it */
};

struct hists {
	struct profile *profile;
	u32 first_event, nr_events;
	VEC(struct hist_entry) entries; /* in the order that the layout asks for */
	VEC(struct hist_stats) stats;
	struct counts *totals; /* by member: what percentages are of */
	u64 *total_latencies;
	struct forest forest;
	VEC(struct anchor) anchors;
};

/* Takes the events from `first_event` on. The first one's stacks make the call trees. */
void hists__build(struct hists *hists, struct profile *profile, u32 first_event, u32 nr_events);
void hists__exit(struct hists *hists);

/* One for each member. */
static inline struct hist_stats *hists__stats(const struct hists *hists, const struct hist_entry *entry)
{
	return &hists->stats.at[(size_t)entry->id * hists->nr_events];
}

/* The period that --percent-limit and the call trees go by. */
static inline u64 hists__period(const struct hists *hists, const struct hist_entry *entry)
{
	const struct hist_stats *stats = hists__stats(hists, entry);

	return hists->profile->children ? stats->children : stats->self.period;
}

static inline double hists__percent(const struct hists *hists, const struct hist_entry *entry,
				    const struct column *measure, u32 member)
{
	u64 whole = measure->needs_switches ? hists->total_latencies[member] : hists->totals[member].period;

	return percent_of(measure->measure(&hists__stats(hists, entry)[member]), whole);
}

/* Appends zeroed stats for one more entry, and returns its id. */
u32 hists__add_stats(struct hists *hists);

struct cell hists__cell(const struct hists *hists, const struct hist_entry *entry, const struct column *key);

/*
 * Puts items that each start with an entry into the layout's order, and keeps that of ties. Given
 * `only_key`, it goes by the measures and that key.
 */
void hists__sort(const struct hists *hists, void *items, size_t nr, size_t size,
		 const struct column *only_key);
