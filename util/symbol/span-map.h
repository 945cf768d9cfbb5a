/* SPDX-License-Identifier: GPL-2.0 */
/* Maps addresses to values. Where spans overlap, the highest value wins. A zeroed map is empty. */
#pragma once

#include "lib/vec.h"

struct span {
	u64 start, end;
	u64 value;
};

struct span_map {
	VEC(struct span) spans; /* once finished: sorted, and without overlaps */
};

void span_map__add(struct span_map *map, u64 start, u64 end, u64 value);

/* Comes between the last addition and the first lookup. Threads may share the map from then on. */
void span_map__finish(struct span_map *map);

bool span_map__find(const struct span_map *map, u64 address, u64 *value);

/* Whether any address from `start` up to `end` has the value. */
bool span_map__has_value_within(const struct span_map *map, u64 start, u64 end, u64 value);

/* For a map that is not finished: scans for the last span that covers the address. */
bool span_map__find_last_added(const struct span_map *map, u64 address, u64 *value);

void span_map__exit(struct span_map *map);
