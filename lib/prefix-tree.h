/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A prefix tree of integer keys, such as the stacks of a profile. Each node stands for the path of keys that
 * leads to it from the root. Nodes are numbered in the order in which they were made, so a parent's id is
 * lower than its child's, and callers keep their own data in vectors beside the tree.
 *
 *	u32 node = PREFIX_TREE_ROOT;
 *
 *	vec__for_each(key, &path)
 *		node = prefix_tree__child(&tree, node, *key);
 */
#pragma once

#include "lib/hashidx.h"
#include "lib/vec.h"

#define PREFIX_TREE_ROOT 0

struct prefix_node {
	u32 key;    /* the last of its path; 0 for the root */
	u32 parent; /* the root is its own */
};

struct prefix_tree {
	VEC(struct prefix_node) nodes;
	struct hashidx index;
};

/* The tree then has its root. */
static inline void prefix_tree__init(struct prefix_tree *tree)
{
	*tree = (struct prefix_tree){};
	vec__push(&tree->nodes, (struct prefix_node){});
}

/* A zeroed tree may be passed too. */
static inline void prefix_tree__exit(struct prefix_tree *tree)
{
	vec__exit(&tree->nodes);
	hashidx__exit(&tree->index);
}

static inline bool prefix_tree__is_child(const struct prefix_tree *tree, u32 id, u32 parent, u32 key)
{
	return tree->nodes.at[id].key == key && tree->nodes.at[id].parent == parent;
}

/*
 * Finds or makes a child. The new part of a path is a run of nodes, each right behind its parent. Those are
 * found by their position, so the index has one entry for each run, and stays small enough for the cache.
 */
static inline u32 prefix_tree__child(struct prefix_tree *tree, u32 parent, u32 key)
{
	if (parent + 1 < tree->nodes.nr) {
		u32 hash;

		if (prefix_tree__is_child(tree, parent + 1, parent, key))
			return parent + 1;
		hash = hash__u64((u64)parent << 32 | key);
		hashidx__for_each_match(id, &tree->index, hash) {
			if (prefix_tree__is_child(tree, id, parent, key))
				return id;
		}
		hashidx__add(&tree->index, hash, tree->nodes.nr);
	}
	vec__push(&tree->nodes, (struct prefix_node){ key, parent });
	return tree->nodes.nr - 1;
}

/* Replaces the contents of `path` with the nodes that lead to this one, from the root's child on. */
static inline void prefix_tree__path(const struct prefix_tree *tree, u32 node, u32_vec *path)
{
	for (path->nr = 0; node != PREFIX_TREE_ROOT; node = tree->nodes.at[node].parent)
		vec__push(path, node);
	for (size_t i = 0; i < path->nr / 2; i++)
		swap(path->at[i], path->at[path->nr - 1 - i]);
}
