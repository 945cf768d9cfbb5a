/* SPDX-License-Identifier: GPL-2.0 */
/* How one entry of a recording is compared with the baseline's. */
#pragma once

#include "lib/options.h"
#include "util/hist/counts.h"

enum diff_kind {
	DIFF_DELTA_ABS,
	DIFF_DELTA,
	DIFF_RATIO,
	DIFF_WEIGHTED,
	DIFF_CYCLES /* of blocks, and not of entries */
};

/* By kind, and then NULL. */
extern const char *const diff_kind_names[];

/* Zeroed, it is the default. */
struct diff_method {
	enum diff_kind kind;
	u32 base_weight, other_weight; /* for DIFF_WEIGHTED */
};

static inline bool diff_method__compares_shares(const struct diff_method *method)
{
	return method->kind == DIFF_DELTA || method->kind == DIFF_DELTA_ABS;
}

/* For OPT_CALLBACK() on a struct diff_method. */
option_parser option__diff_method;

/* An entry in one recording, and what its percentage is of. */
struct diff_side {
	struct counts entry, total;
};

static inline double diff_side__percent(struct diff_side side)
{
	return percent_of(side.entry.period, side.total.period);
}

/* In percentage points, as a ratio of periods, or in periods. NaN for a ratio to nothing. */
double diff_method__compare(const struct diff_method *method, struct diff_side base, struct diff_side other);

/* Whether sampling alone would make a difference this large in more than one of twenty pairs of recordings.
 */
bool diff_method__is_noise(const struct diff_method *method, struct diff_side base, struct diff_side other);
