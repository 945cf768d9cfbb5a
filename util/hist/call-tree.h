/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The call tree of one entry, built when it is wanted. It has the whole stacks of the entry's own samples
 * and, under --children, the other stacks from the point where they first meet the entry.
 * Nothing below the threshold is visited.
 */
#pragma once

#include "util/hist/hists.h"

#define CALL_TREE_ROOT 0

struct call_node {
	u32 hist_frame;		      /* none for the root */
	u32 parent;		      /* none for the root */
	u32 first_child, nr_children; /* the heaviest first; by label for the styles that list whole chains */
	struct counts total;
	struct counts own; /* of the chains that end here */
};

struct call_tree_scratch;

/* A zeroed tree is empty. Building it again reuses its memory. */
struct call_tree {
	VEC(struct call_node) nodes;
	u64 min_period; /* the threshold, except in a fractal */
	struct call_tree_scratch *scratch;
};

/* It only reads the hists, so threads may each build a tree. */
void call_tree__build(struct call_tree *tree, const struct hists *hists, const struct hist_entry *entry);
void call_tree__exit(struct call_tree *tree);

/* The node's only child, if every chain through the node goes on to it; or else NULL. */
const struct call_node *call_tree__sequel(const struct call_tree *tree, const struct call_node *node);

/* Appends the nodes where chains end that reach the threshold, the heaviest first. */
void call_tree__list_chains(const struct call_tree *tree, u32_vec *ends);
