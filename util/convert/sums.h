/* SPDX-License-Identifier: GPL-2.0 */
/* Weights added up by a key of a few words. Set `keys.width`, and leave the rest zero. */
#pragma once

#include "util/hist/counts.h"
#include "util/hist/tuples.h"

struct sums {
	struct tuples keys;
	VEC(struct counts) counts; /* by the id of the key */
};

static inline void sums__add(struct sums *sums, const u64 *key, struct counts counts)
{
	counts__add(vec__slot(&sums->counts, tuples__id(&sums->keys, key)), counts);
}

static inline void sums__exit(struct sums *sums)
{
	tuples__exit(&sums->keys);
	vec__exit(&sums->counts);
}
