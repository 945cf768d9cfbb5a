/* SPDX-License-Identifier: GPL-2.0 */
/* Maps addresses to values. Where spans overlap, the highest value wins. A zeroed map is empty. */
#pragma once

#include "lib/vec.h"

struct span {
	u64 start, end;
	u64 value;
};

struct span_map {
	VEC(struct span) spans;
	bool is_flat; /* sorted, and without overlaps */
};

/* The next lookup sorts the map, so add many at a time. */
void span_map__add(struct span_map *map, u64 start, u64 end, u64 value);

bool span_map__find(struct span_map *map, u64 address, u64 *value);

void span_map__exit(struct span_map *map);
