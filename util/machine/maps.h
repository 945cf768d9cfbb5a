/* SPDX-License-Identifier: GPL-2.0 */
/* Address spaces. Copying one takes constant time, and every change or lookup logarithmic time. */
#pragma once

#include "util/symbol/object.h"

/* One mapping, as it was made. It never changes, even when later ones cover parts of it. */
struct map {
	struct refcnt refcnt;
	u64 start, end, pgoff;
	u32 prot, flags;
	struct inode_id inode;
	struct object *object;
};

DECLARE_REFCOUNTED(map)

/* Takes over the reference to the object. */
struct map *map__new(const struct mmap_record *mmap, struct object *object) __must_check;

bool map__equals(const struct map *a, const struct map *b);

/* Where an address lies in the map's object. */
static inline u64 map__offset(const struct map *map, u64 address)
{
	return map->object->has_file_offsets ? address - map->start + map->pgoff : address;
}

/* The part of a map that is still visible. */
struct map_range {
	u64 start, end;
	struct map *map;
};

struct map_node;
struct jit_replay;

struct maps {
	struct refcnt refcnt;
	struct map_node *root;
	struct map_range last_hit;

	/* Until an exec is done, the task's registers still point into the program that called it. */
	struct maps *before_exec;

	/* The functions of a jitdump lie over anonymous memory, and outlast changes to its protection. */
	struct maps *jit_code;
	struct jit_replay *jit_replay; /* what adds to them; a snapshot has none */
};

DECLARE_REFCOUNTED(maps)

struct maps *maps__new(void) __must_check;

/* A copy that later changes to either side do not reach. */
struct maps *maps__snapshot(const struct maps *maps) __must_check;

/* The map hides whatever it overlaps. */
void maps__insert(struct maps *maps, struct map *map);
void maps__erase(struct maps *maps, u64 start, u64 end);

/* Makes it if need be. */
struct maps *maps__jit_code(struct maps *maps);

struct map *maps__search(struct maps *maps, u64 address);

static inline struct map *maps__find(struct maps *maps, u64 address)
{
	if (address - maps->last_hit.start < maps->last_hit.end - maps->last_hit.start)
		return maps->last_hit.map;
	return maps__search(maps, address);
}

/* The first range that ends above `address`, or NULL. Pass a range's end to get the next. */
const struct map_range *maps__next(const struct maps *maps, u64 address);
