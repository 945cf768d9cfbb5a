/* SPDX-License-Identifier: GPL-2.0 */
/* Entries grouped by their first key, those groups by the second, and so on. */
#pragma once

#include "util/hist/hists.h"

struct hierarchy_node {
	struct hist_entry entry; /* has the group's stats; on the last level, its call tree too */
	u32 level;		 /* the index of its key */
	u32 first_child, nr_children;
};

struct hierarchy {
	VEC(struct hierarchy_node) nodes; /* the first is the root, which has only children */
};

/* `keys` has every key that tells the entries apart. The stats of the groups are added to the hists. */
void hierarchy__build(struct hierarchy *hierarchy, struct hists *hists, const column_vec *keys);
void hierarchy__exit(struct hierarchy *hierarchy);
