/* SPDX-License-Identifier: GPL-2.0 */
/* report --samples: a few single samples of each entry, chosen at random. A zeroed set is empty. */
#pragma once

#include "lib/intmap.h"
#include "lib/vec.h"

struct hists;
struct hist_entry;

struct pick {
	u32 event, context, leaf;
	s32 cpu, tid;
	u64 time;
};

typedef VEC(struct pick) pick_vec;

struct picks {
	struct intmap groups; /* each a pick_vec of one event, context and leaf */
};

void picks__offer(struct picks *picks, struct pick pick, u32 nr_wanted);
void picks__exit(struct picks *picks);

/* Appends those of the entry's own samples, in time order. */
void hists__list_picks(const struct hists *hists, const struct hist_entry *entry, pick_vec *list);
