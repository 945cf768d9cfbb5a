// SPDX-License-Identifier: GPL-2.0
#include "lib/intmap.h"

#include "lib/alloc.h"

#define FIRST_SIZE 16

static void intmap__grow(struct intmap *map)
{
	struct intmap old = *map;

	map->size = old.size ? old.size * 2 : FIRST_SIZE;
	map->slots = xcalloc(map->size, sizeof(*map->slots));
	intmap__for_each(entry, &old)
		*intmap__probe(map, entry->key) = *entry;
	free(old.slots);
}

void *intmap__set(struct intmap *map, u64 key, void *value)
{
	struct intmap_entry *slot;
	void *old;

	if (map->nr >= map->size / 2)
		intmap__grow(map);

	slot = intmap__probe(map, key);
	old = slot->value;
	map->nr += !old;
	*slot = (struct intmap_entry){ .key = key, .value = value };
	return old;
}

/* Pulls later entries back over a freed slot, so that no probe stops short of its entry. */
static void intmap__close_gap(struct intmap *map, size_t gap)
{
	size_t mask = map->size - 1;

	for (size_t next = (gap + 1) & mask; map->slots[next].value; next = (next + 1) & mask) {
		size_t from_home = (next - hash__u64(map->slots[next].key)) & mask;

		if (from_home >= ((next - gap) & mask)) {
			map->slots[gap] = map->slots[next];
			gap = next;
		}
	}
	map->slots[gap].value = NULL;
}

void *intmap__remove(struct intmap *map, u64 key)
{
	void *value = intmap__find(map, key);

	if (value) {
		intmap__close_gap(map, intmap__probe(map, key) - map->slots);
		map->nr--;
	}
	return value;
}

void intmap__exit(struct intmap *map)
{
	free(map->slots);
	*map = (struct intmap){};
}

void *intmap__findnew(struct intmap *map, u64 key, size_t size)
{
	void *item = intmap__find(map, key);

	if (unlikely(!item)) {
		item = xcalloc(1, size);
		intmap__set(map, key, item);
	}
	return item;
}

void intmap__delete_items(struct intmap *map, void (*exit_item)(void *item))
{
	intmap__for_each(entry, map) {
		if (exit_item)
			exit_item(entry->value);
		free(entry->value);
	}
	intmap__exit(map);
}

struct intmap_entry *intmap__next(const struct intmap *map, struct intmap_entry *entry)
{
	for (size_t i = entry ? entry - map->slots + 1 : 0; i < map->size; i++) {
		if (map->slots[i].value)
			return &map->slots[i];
	}
	return NULL;
}
