// SPDX-License-Identifier: GPL-2.0
#include "lib/hashidx.h"

#include "lib/alloc.h"

#define FIRST_SIZE 16

static void hashidx__insert(struct hashidx *index, struct hashidx_slot slot)
{
	u32 position = slot.hash;

	while (index->slots[position & index->mask].id_plus_1)
		position++;
	index->slots[position & index->mask] = slot;
}

static void hashidx__grow(struct hashidx *index)
{
	struct hashidx_slot *old __free = index->slots;
	size_t old_size = old ? (size_t)index->mask + 1 : 0;
	size_t size = old ? old_size * 2 : FIRST_SIZE;

	/* With calloc(), a slot is read before it is written, and each new page would fault twice. */
	index->slots = memset(xreallocarray(NULL, size, sizeof(*old)), 0, size * sizeof(*old));
	index->mask = size - 1;
	for (size_t i = 0; i < old_size; i++) {
		if (old[i].id_plus_1)
			hashidx__insert(index, old[i]);
	}
}

void hashidx__add(struct hashidx *index, u32 hash, u32 id)
{
	if (index->nr++ >= index->mask / 8 * 5)
		hashidx__grow(index);
	hashidx__insert(index, (struct hashidx_slot){ .hash = hash, .id_plus_1 = id + 1 });
}

void hashidx__exit(struct hashidx *index)
{
	free(index->slots);
	*index = (struct hashidx){};
}
