/* SPDX-License-Identifier: GPL-2.0 */
/* Interns arrays of u64 that all have one length. Set `width`, which may be 0, and leave the rest zero. */
#pragma once

#include "lib/hashidx.h"
#include "lib/vec.h"

struct tuples {
	u32 width;
	u32 nr;
	u64_vec values;
	struct hashidx index;
};

/* Ids count from 0, in the order of first appearance. */
u32 tuples__id(struct tuples *tuples, const u64 *values);

/* For values that are known to be new, and that tuples__id() will never be asked for. */
u32 tuples__append(struct tuples *tuples, const u64 *values);

void tuples__exit(struct tuples *tuples);

static inline u64 tuples__value(const struct tuples *tuples, u32 id, u32 slot)
{
	return tuples->values.at[(size_t)id * tuples->width + slot];
}

static inline bool tuples__matches(const struct tuples *tuples, u32 id, const u64 *values)
{
	for (u32 slot = 0; slot < tuples->width; slot++) {
		if (tuples__value(tuples, id, slot) != values[slot])
			return false;
	}
	return true;
}

static inline u64 tuples__hash(const struct tuples *tuples, const u64 *values)
{
	u64 hash = 0;

	for (u32 slot = 0; slot < tuples->width; slot++)
		hash = hash__pair(hash, values[slot]);
	return hash;
}
