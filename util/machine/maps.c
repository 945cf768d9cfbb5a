// SPDX-License-Identifier: GPL-2.0
/*
 * An address space is a treap of disjoint ranges. Its nodes are reference counted, so that a snapshot
 * shares the whole tree, and a change copies only the shared nodes on its path.
 */
#include "util/machine/maps.h"

#include "lib/alloc.h"
#include "lib/hash.h"
#include "util/machine/jit.h"

struct map_node {
	struct map_range range;
	struct map_node *lower, *higher;
	struct refcnt refcnt;
	u32 priority; /* no child's is higher */
};

struct map *map__new(const struct mmap_record *mmap, struct object *object)
{
	struct map *map = xnew(struct map);

	refcnt__init(&map->refcnt, "map");
	map->start = mmap->start;
	if (__builtin_add_overflow(mmap->start, mmap->len, &map->end))
		map->end = UINT64_MAX;
	/* Old kernels give the vdso its address as its offset. */
	map->pgoff = object->kind == OBJECT_VDSO ? 0 : mmap->pgoff;
	map->prot = mmap->prot;
	map->flags = mmap->flags;
	map->inode = mmap->inode;
	map->object = object;
	return map;
}

void map__put(struct map *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	object__put(self->object);
	free(self);
}

bool map__equals(const struct map *a, const struct map *b)
{
	return a->object == b->object && a->start == b->start && a->end == b->end && a->pgoff == b->pgoff &&
	       a->prot == b->prot && a->flags == b->flags && !memcmp(&a->inode, &b->inode, sizeof(a->inode));
}

static struct map_node *node__new(u64 start, u64 end, struct map *map)
{
	struct map_node *node = xnew(struct map_node);

	refcnt__init(&node->refcnt, "map node");
	node->range = (struct map_range){ start, end, map__get(map) };
	/* The node's own address keeps a recording from choosing the shape of the tree. */
	node->priority = hash__pair(start, (uintptr_t)node);
	return node;
}

static struct map_node *node__get(struct map_node *node)
{
	if (node)
		refcnt__get(&node->refcnt);
	return node;
}

static void node__put(struct map_node *node)
{
	if (!node || !refcnt__put(&node->refcnt))
		return;
	node__put(node->lower);
	node__put(node->higher);
	map__put(node->range.map);
	free(node);
}

/* Trades a reference to a node for one to a node that may be changed. */
static struct map_node *node__unshare(struct map_node *node)
{
	struct map_node *copy;

	if (!refcnt__is_shared(&node->refcnt))
		return node;
	copy = node__new(node->range.start, node->range.end, node->range.map);
	copy->priority = node->priority;
	copy->lower = node__get(node->lower);
	copy->higher = node__get(node->higher);
	node__put(node);
	return copy;
}

/* Consumes two trees, where all of `low` lies below all of `high`. */
static struct map_node *tree__join(struct map_node *low, struct map_node *high)
{
	if (!low || !high)
		return low ?: high;
	if (low->priority > high->priority) {
		low = node__unshare(low);
		low->higher = tree__join(low->higher, high);
		return low;
	}
	high = node__unshare(high);
	high->lower = tree__join(low, high->lower);
	return high;
}

/* Consumes a tree. A range that straddles the address is cut, and its upper part goes to *rest. */
static void tree__split_nodes(struct map_node *tree, u64 address, struct map_node **low,
			      struct map_node **high, struct map_node **rest)
{
	if (!tree) {
		*low = *high = NULL;
		return;
	}
	tree = node__unshare(tree);
	if (tree->range.start >= address) {
		*high = tree;
		tree__split_nodes(tree->lower, address, low, &tree->lower, rest);
		return;
	}
	if (tree->range.end > address) {
		*rest = node__new(address, tree->range.end, tree->range.map);
		tree->range.end = address;
	}
	*low = tree;
	tree__split_nodes(tree->higher, address, &tree->higher, high, rest);
}

static void tree__split(struct map_node *tree, u64 address, struct map_node **low, struct map_node **high)
{
	struct map_node *rest = NULL;

	tree__split_nodes(tree, address, low, high, &rest);
	*high = tree__join(rest, *high);
}

static void maps__begin_change(struct maps *maps)
{
	static _Atomic u64 last_version;

	maps->version = ++last_version;
	maps__put(take(maps->frozen));
}

/* `map` is NULL to leave a hole. */
static void maps__replace(struct maps *maps, u64 start, u64 end, struct map *map)
{
	struct map_node *below, *covered, *above;

	if (start >= end)
		return;
	maps__begin_change(maps);
	tree__split(maps->root, start, &below, &above);
	tree__split(above, end, &covered, &above);
	node__put(covered);
	maps->root = tree__join(tree__join(below, map ? node__new(start, end, map) : NULL), above);
}

void maps__insert(struct maps *maps, struct map *map)
{
	maps__replace(maps, map->start, map->end, map);
}

void maps__erase(struct maps *maps, u64 start, u64 end)
{
	maps__replace(maps, start, end, NULL);
}

const struct map_range *maps__next(const struct maps *maps, u64 address)
{
	const struct map_range *found = NULL;

	for (const struct map_node *node = maps->root; node;) {
		if (node->range.end <= address) {
			node = node->higher;
			continue;
		}
		found = &node->range;
		if (found->start <= address)
			break;
		node = node->lower;
	}
	return found;
}

struct maps *maps__jit_code(struct maps *maps)
{
	maps__begin_change(maps);
	return maps->jit_code = maps->jit_code ?: maps__new();
}

void maps__end_exec(struct maps *maps)
{
	maps__begin_change(maps);
	maps__put(take(maps->before_exec));
}

struct map_range maps__search(const struct maps *maps, u64 address)
{
	const struct map_range *range = maps__next(maps, address);
	struct map *map = range && range->start <= address ? range->map : NULL;

	if (unlikely(maps->jit_code) && (!map || map->object->kind == OBJECT_ANON))
		map = maps__find(maps->jit_code, address) ?: map;
	else if (map)
		return *range;
	else if (maps->before_exec)
		map = maps__find(maps->before_exec, address);
	return (struct map_range){ address, address + 1, map };
}

struct maps *maps__new(void)
{
	struct maps *maps = xnew(struct maps);

	refcnt__init(&maps->refcnt, "maps");
	maps__begin_change(maps);
	return maps;
}

struct maps *maps__snapshot(const struct maps *maps)
{
	struct maps *copy = maps__new();

	copy->root = node__get(maps->root);
	copy->jit_code = maps->jit_code ? maps__snapshot(maps->jit_code) : NULL;
	return copy;
}

struct maps *maps__freeze(struct maps *maps)
{
	if (!maps->frozen) {
		maps->frozen = maps__snapshot(maps);
		maps->frozen->before_exec = maps__get(maps->before_exec);
		maps->frozen->version = maps->version;
	}
	return maps->frozen;
}

void maps__put(struct maps *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	node__put(self->root);
	maps__put(self->frozen);
	maps__put(self->before_exec);
	maps__put(self->jit_code);
	jit_replay__delete(self->jit_replay);
	free(self);
}
