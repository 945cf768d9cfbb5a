/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Address spaces. Copying one takes constant time, and every change or lookup logarithmic time. A lookup
 * changes nothing, so any number of threads may search a copy that nobody changes.
 */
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
	u64 version;	     /* never 0; address spaces of one version give the same answers */
	struct maps *frozen; /* what maps__freeze() has returned since the last change; or NULL */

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

/* A copy that never changes, and gives the same answers. It is borrowed until the next change. */
struct maps *maps__freeze(struct maps *maps);

/* The map hides whatever it overlaps. */
void maps__insert(struct maps *maps, struct map *map);
void maps__erase(struct maps *maps, u64 start, u64 end);

/* For changing the JIT's code. It is made if need be. */
struct maps *maps__jit_code(struct maps *maps);

/* The new program runs, so addresses no longer lead into the old one. */
void maps__end_exec(struct maps *maps);

/* The map at an address, which may be NULL, and a range around the address that has the same answer. */
struct map_range maps__search(const struct maps *maps, u64 address);

static inline struct map *maps__find(const struct maps *maps, u64 address)
{
	return maps__search(maps, address).map;
}

/* An answer that is remembered. A zeroed one is empty. */
struct map_memo {
	u64 version;
	struct map_range range;
};

static inline struct map *maps__find_again(const struct maps *maps, u64 address, struct map_memo *memo)
{
	if (unlikely(memo->version != maps->version ||
		     address - memo->range.start >= memo->range.end - memo->range.start))
		*memo = (struct map_memo){ maps->version, maps__search(maps, address) };
	return memo->range.map;
}

/* The first range that ends above `address`, or NULL. Pass a range's end to get the next. */
const struct map_range *maps__next(const struct maps *maps, u64 address);
