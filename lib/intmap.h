/* SPDX-License-Identifier: GPL-2.0 */
/* A hash map from any 64-bit integer to a pointer that is not NULL. A zeroed map is empty. */
#pragma once

#include "lib/hash.h"

struct intmap_entry {
	u64 key;
	void *value; /* NULL in a free slot */
};

struct intmap {
	struct intmap_entry *slots;
	size_t size;
	size_t nr;
};

/* The slot that holds `key`, or the free one where it belongs. The map must have slots. */
static inline struct intmap_entry *intmap__probe(const struct intmap *map, u64 key)
{
	for (size_t position = hash__u64(key);; position++) {
		struct intmap_entry *slot = &map->slots[position & (map->size - 1)];

		if (!slot->value || slot->key == key)
			return slot;
	}
}

static inline void *intmap__find(const struct intmap *map, u64 key)
{
	return map->nr ? intmap__probe(map, key)->value : NULL;
}

/* Both return the value that the key had, or NULL. */
void *intmap__set(struct intmap *map, u64 key, void *value);
void *intmap__remove(struct intmap *map, u64 key);

/* The values stay the caller's. */
void intmap__exit(struct intmap *map);

/* For a map that owns its values: the item of `size` bytes for a key. A new one is zeroed. */
void *intmap__findnew(struct intmap *map, u64 key, size_t size);

/* As intmap__exit(), but it frees the items too, after passing each to `exit_item` if that is not NULL. */
void intmap__delete_items(struct intmap *map, void (*exit_item)(void *item));

/* The first entry after `entry`, or the very first for NULL. */
struct intmap_entry *intmap__next(const struct intmap *map, struct intmap_entry *entry);

/* Visits the entries in no particular order. The loop must not add or remove any. */
#define intmap__for_each(entry, map) \
	for (struct intmap_entry *entry = NULL; ((entry) = intmap__next(map, entry));)
