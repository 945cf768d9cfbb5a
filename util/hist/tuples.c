// SPDX-License-Identifier: GPL-2.0
#include "util/hist/tuples.h"

u32 tuples__append(struct tuples *tuples, const u64 *values)
{
	vec__reserve(&tuples->values, tuples->width);
	for (u32 slot = 0; slot < tuples->width; slot++)
		tuples->values.at[tuples->values.nr++] = values[slot];
	return tuples->nr++;
}

u32 tuples__id(struct tuples *tuples, const u64 *values)
{
	u32 hash = tuples__hash(tuples, values);

	hashidx__for_each_match(id, &tuples->index, hash) {
		if (tuples__matches(tuples, id, values))
			return id;
	}
	hashidx__add(&tuples->index, hash, tuples->nr);
	return tuples__append(tuples, values);
}

void tuples__exit(struct tuples *tuples)
{
	vec__exit(&tuples->values);
	hashidx__exit(&tuples->index);
	*tuples = (struct tuples){ .width = tuples->width };
}
