// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/span-map.h"

/* The spans that cover the place that a sweep has reached, with the winner first. */
typedef VEC(const struct span *) span_heap;

static void span_heap__push(span_heap *heap, const struct span *span)
{
	size_t at = heap->nr;

	vec__push(heap, span);
	for (; at && heap->at[(at - 1) / 2]->value < span->value; at = (at - 1) / 2)
		swap(heap->at[at], heap->at[(at - 1) / 2]);
}

static void span_heap__pop(span_heap *heap)
{
	heap->at[0] = heap->at[--heap->nr];
	for (size_t at = 0, child; (child = 2 * at + 1) < heap->nr; at = child) {
		if (child + 1 < heap->nr && heap->at[child + 1]->value > heap->at[child]->value)
			child++;
		if (heap->at[at]->value >= heap->at[child]->value)
			break;
		swap(heap->at[at], heap->at[child]);
	}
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
	map->is_flat = false;
}

static void span_map__flatten(struct span_map *map)
{
	span_heap open __cleanup(vec__exit) = {};
	struct span_map flat = {};
	size_t next = 0;
	u64 place = 0;

	vec__sort(&map->spans, compare_starts);
	while (next < map->spans.nr || open.nr) {
		u64 stop;

		while (next < map->spans.nr && map->spans.at[next].start <= place)
			span_heap__push(&open, &map->spans.at[next++]);
		stop = next < map->spans.nr ? map->spans.at[next].start : UINT64_MAX;
		if (open.nr) {
			stop = min(stop, open.at[0]->end);
			span_map__add(&flat, place, stop, open.at[0]->value);
		}
		place = stop;
		while (open.nr && open.at[0]->end <= place)
			span_heap__pop(&open);
	}
	span_map__exit(map);
	*map = flat;
	map->is_flat = true;
}

static int compare_address_to_span(const void *key, const void *item)
{
	const struct span *span = item;
	u64 address = *(const u64 *)key;

	return address < span->start ? -1 : address >= span->end;
}

bool span_map__find(struct span_map *map, u64 address, u64 *value)
{
	const struct span *span;

	if (!map->is_flat)
		span_map__flatten(map);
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
