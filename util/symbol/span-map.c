// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/span-map.h"

#include "lib/heap.h"

static bool span__wins(void *context __maybe_unused, const struct span *const *a, const struct span *const *b)
{
	return (*a)->value > (*b)->value;
}

static int compare_starts(const void *a, const void *b)
{
	return COMPARE(((const struct span *)a)->start, ((const struct span *)b)->start);
}

void span_map__add(struct span_map *map, u64 start, u64 end, u64 value)
{
	if (start >= end)
		return;
	if (map->spans.nr && vec__last(&map->spans).end == start && vec__last(&map->spans).value == value)
		vec__last(&map->spans).end = end;
	else
		vec__push(&map->spans, (struct span){ start, end, value });
}

void span_map__finish(struct span_map *map)
{
	VEC(const struct span *) open __cleanup(vec__exit) = {}; /* a heap of those that cover the place */
	struct span_map flat = {};
	size_t next = 0;
	u64 place = 0;

	vec__sort(&map->spans, compare_starts);
	while (next < map->spans.nr || open.nr) {
		u64 stop;

		for (; next < map->spans.nr && map->spans.at[next].start <= place; next++)
			heap__push(&open, &map->spans.at[next], span__wins, NULL);
		stop = next < map->spans.nr ? map->spans.at[next].start : UINT64_MAX;
		if (open.nr) {
			stop = min(stop, open.at[0]->end);
			span_map__add(&flat, place, stop, open.at[0]->value);
		}
		place = stop;
		while (open.nr && open.at[0]->end <= place)
			heap__pop(&open, span__wins, NULL);
	}
	span_map__exit(map);
	*map = flat;
}

static int compare_address_to_span(const void *key, const void *item)
{
	const struct span *span = item;
	u64 address = *(const u64 *)key;

	return address < span->start ? -1 : address >= span->end;
}

bool span_map__find(const struct span_map *map, u64 address, u64 *value)
{
	const struct span *span;

	if (!map->spans.nr)
		return false;
	span = bsearch(&address, map->spans.at, map->spans.nr, sizeof(*span), compare_address_to_span);
	if (span)
		*value = span->value;
	return span;
}

void span_map__exit(struct span_map *map)
{
	vec__exit(&map->spans);
}
