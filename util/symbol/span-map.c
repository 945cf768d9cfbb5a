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
	VEC(const struct span *) open __cleanup(vec__exit) = {}; /* a heap of those that cover the position */
	struct span_map flat = {};
	size_t next = 0;
	u64 position = 0;

	vec__sort(&map->spans, compare_starts);
	while (next < map->spans.nr || open.nr) {
		u64 stop;

		for (; next < map->spans.nr && map->spans.at[next].start <= position; next++)
			heap__push(&open, &map->spans.at[next], span__wins, NULL);
		stop = next < map->spans.nr ? map->spans.at[next].start : UINT64_MAX;
		if (open.nr) {
			stop = min(stop, open.at[0]->end);
			span_map__add(&flat, position, stop, open.at[0]->value);
		}
		position = stop;
		while (open.nr && open.at[0]->end <= position)
			heap__pop(&open, span__wins, NULL);
	}
	span_map__exit(map);
	*map = flat;
}

/* The first span that ends above the address. */
static size_t span_map__seek(const struct span_map *map, u64 address)
{
	size_t low = 0;

	for (size_t left = map->spans.nr; left;) {
		size_t half = left / 2;
		bool is_below = map->spans.at[low + half].end <= address;

		low += is_below ? left - half : 0;
		left = half;
	}
	return low;
}

bool span_map__find(const struct span_map *map, u64 address, u64 *value)
{
	size_t nth = span_map__seek(map, address);

	if (nth == map->spans.nr || map->spans.at[nth].start > address)
		return false;
	*value = map->spans.at[nth].value;
	return true;
}

bool span_map__has_value_within(const struct span_map *map, u64 start, u64 end, u64 value)
{
	for (size_t i = span_map__seek(map, start); i < map->spans.nr && map->spans.at[i].start < end; i++) {
		if (map->spans.at[i].value == value)
			return true;
	}
	return false;
}

bool span_map__find_last_added(const struct span_map *map, u64 address, u64 *value)
{
	for (size_t i = map->spans.nr; i--;) {
		const struct span *span = &map->spans.at[i];

		if (address - span->start < span->end - span->start) {
			*value = span->value;
			return true;
		}
	}
	return false;
}

void span_map__exit(struct span_map *map)
{
	vec__exit(&map->spans);
}
