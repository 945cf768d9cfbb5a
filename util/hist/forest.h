/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stacks as trees of sites, outermost caller first. Unlike the session's stacks, these have their inlined
 * functions, and have merged whatever neither the sort keys nor the call trees tell apart.
 *
 * Nodes are numbered in depth-first order, so the nodes below one are those from it up to its `end`.
 */
#pragma once

#include "util/hist/profile.h"

#define NO_NODE UINT32_MAX

struct forest_node {
	u32 parent; /* NO_NODE for a root, which has no site */
	u32 end;
	u32 site;
	u32 height;		      /* the longest path down from here, this node included */
	u32 first_child, nr_children; /* in forest.children, rising */
	struct counts total;	      /* of the stacks that pass through */
};

struct forest {
	VEC(struct forest_node) nodes;
	u32_vec children;
};

void forest__exit(struct forest *forest);

/* The child of `parent` that is `node`, or above it. */
u32 forest__child_towards(const struct forest *forest, u32 parent, u32 node);

struct sprout;

/* Grows one tree at a time. Set `profile`, and leave the rest zero. */
struct planter {
	struct profile *profile;
	VEC(struct sprout) sprouts;
	struct hashidx index;
	u64_vec by_stack; /* a tree's number, and a sprout */
	u32 nr_trees;
	u32_vec path;
	u32_vec nodes; /* by sprout, for the tree planted last */
};

/* Returns the sprout where the stack ends. */
u32 planter__add(struct planter *planter, u32 stack, struct counts counts);

/* Moves what was added into the forest, and returns its root. planter->nodes tells where each sprout went. */
u32 planter__plant(struct planter *planter, struct forest *forest);

void planter__exit(struct planter *planter);
