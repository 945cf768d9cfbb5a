/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Did it get slower? A diff's files are taken as the runs of two programs, those *before* and those *after* a
 * change. What is compared is the *cost* of a run, the sum of its periods, and never a share: one function
 * that gets slower changes the share of every other. A *gate* is the percentage by which the total may grow.
 */
#pragma once

#include "lib/estimate.h"
#include "util/hist/diff.h"

struct cost_config {
	u32 nr_before;	 /* the diff's first files; the others are after */
	bool are_paired; /* the sides have as many runs, and the nth of each ran at the same time */
	bool is_filtered;
	bool has_gate;
	double gate;
	double percent_limit; /* of the total before: entries that changed by less are left out */
};

/* From the best to the worst. */
enum verdict { VERDICT_NONE, VERDICT_PASSES, VERDICT_UNDECIDED, VERDICT_FAILS };

struct cost_change {
	u32 row; /* of the table; nothing for the total */
	struct mean before, after;
	struct interval difference, ratio;
};

/* Whether the spread between the runs does not explain it. */
static inline bool cost_change__is_sure(const struct cost_change *change)
{
	return change->difference.low > 0 || change->difference.high < 0;
}

/* Of one event. */
struct costs {
	const struct diff_table *table;
	struct cost_change total;
	VEC(struct cost_change) entries; /* those that have surely changed most come first */
	enum verdict verdict;
};

typedef VEC(struct costs) costs_vec;

/* Compares each event that has samples in some run, or else all. The diff must outlive the result. */
struct error *costs__compare(costs_vec *events, const struct diff *diff, const struct cost_config *config)
	__must_check;
void costs_vec__exit(costs_vec *events);

/* The worst of the events'. */
enum verdict costs_vec__verdict(const costs_vec *events);
