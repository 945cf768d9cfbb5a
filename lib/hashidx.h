/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash index over items that live elsewhere, usually in a vector: it maps a hash to the ids of the
 * items that have it, and the caller compares the keys. A zeroed index is empty.
 *
 *	hashidx__for_each_match(id, &index, hash) {
 *		if (items.at[id].key == key)
 *			return id;
 *	}
 *	hashidx__add(&index, hash, items.nr);
 */
#pragma once

#include "lib/hash.h"

struct hashidx_slot {
	u32 hash;
	u32 id_plus_1; /* 0 in a free slot */
};

struct hashidx {
	struct hashidx_slot *slots;
	u32 mask;
	u32 nr;
};

void hashidx__add(struct hashidx *index, u32 hash, u32 id);
void hashidx__exit(struct hashidx *index);

/* One step of hashidx__for_each_match(); *position starts as the hash. */
static inline bool hashidx__next_match(const struct hashidx *index, u32 hash, u32 *position, u32 *id)
{
	if (unlikely(!index->slots))
		return false;

	for (;;) {
		const struct hashidx_slot *slot = &index->slots[(*position)++ & index->mask];

		if (!slot->id_plus_1)
			return false;
		if (slot->hash == hash) {
			*id = slot->id_plus_1 - 1;
			return true;
		}
	}
}

#define hashidx__for_each_match(id, index, hash) \
	for (u32 id, id##_position = (hash); hashidx__next_match(index, hash, &id##_position, &(id));)
