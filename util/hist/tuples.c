// SPDX-License-Identifier: GPL-2.0
#include "util/hist/tuples.h"

u32 tuples__id(struct tuples *tuples, const u64 *values)
{
	u32 hash = tuples__hash(tuples, 0, values);

	hashidx__for_each_match(id, &tuples->index, hash) {
		if (tuples__matches(tuples, id, values))
			return id;
	}
	for (u32 slot = 0; slot < tuples->width; slot++)
		vec__push(&tuples->values, values[slot]);
	hashidx__add(&tuples->index, hash, tuples->nr);
	return tuples->nr++;
}

void tuples__exit(struct tuples *tuples)
{
	vec__exit(&tuples->values);
	hashidx__exit(&tuples->index);
	*tuples = (struct tuples){ .width = tuples->width };
}
