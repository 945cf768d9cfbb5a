/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of a profile of branches. A branch is charged to its source; its target is a key of its own. */
#pragma once

#include "util/hist/column.h"

/* Set `keys.width` to 2, and leave the rest zero. */
struct branch_targets {
	struct tuples keys; /* a key of sites, and a value of it */
	u32_vec sites;	    /* one that has each */
};

/* The branch that is being added. */
struct branch {
	struct perf_branch_entry entry;
	u32 target; /* its frame */
};

/* Ends with a row that has no name. */
extern const struct column branch_keys[];

/* Completes a copy of one of those rows from the key of sites that it is built on, if any. */
void branch_key__complete(struct column *column);
