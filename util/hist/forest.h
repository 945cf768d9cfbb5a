/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile's stacks as trees of hist frames, outermost caller first. Unlike the session's stacks, these have
 * their inlined functions, and have merged whatever neither the sort keys nor the call trees tell apart.
 *
 * Nodes are numbered in depth-first order, so the nodes below one are those from it up to its `end`. The rows
 * of the profile are listed in the order of the nodes where their stacks end, with a running sum. What passes
 * through a node is then the difference of two sums, and a node need hold no counts: there can be millions.
 */
#pragma once

#include "lib/prefix-tree.h"
#include "util/hist/counts.h"
#include "util/hist/hist-frames.h"

#define NO_NODE UINT32_MAX

struct forest_node {
	u32 parent; /* NO_NODE for a root, which has no frame */
	u32 end;
	u32 hist_frame;
	u32 first_row; /* of those that end here, or else further on */
};

struct forest_row {
	struct counts before; /* the sum of the rows before this one */
	u32 node;
	u32 tag; /* the caller's own */
};

/* A zeroed forest is empty. Both vectors have one more item than they count, which marks their end. */
struct forest {
	VEC(struct forest_node) nodes;
	VEC(struct forest_row) rows;

	/* For each node that has many children: its id, their number, and the children. */
	u32_vec families;
	struct hashidx family_index;
};

void forest__exit(struct forest *forest);

/* Of the rows from `first` up to `end`. */
static inline struct counts forest__sum(const struct forest *forest, u32 first, u32 end)
{
	return counts__minus(forest->rows.at[end].before, forest->rows.at[first].before);
}

/* Of the stacks that pass through a node. */
static inline struct counts forest__total(const struct forest *forest, u32 node)
{
	return forest__sum(forest, forest->nodes.at[node].first_row,
			   forest->nodes.at[forest->nodes.at[node].end].first_row);
}

/* The child of `parent` that is `node`, or above it. */
u32 forest__child_towards(const struct forest *forest, u32 parent, u32 node);

struct pending_row {
	struct counts counts;
	u32 node, tag;
};

/* Adds one tree after another to a forest. Set the first two members, and leave the rest zero. */
struct forest_builder {
	struct forest *forest;
	struct hist_frames *hist_frames;

	/* The tree at hand. Its keys are those of hist_frame_ids.first_alike. */
	struct prefix_tree tree;
	u32_vec node_frames; /* by node: the hist frame that made it */
	VEC(struct pending_row) rows;

	u32_vec by_stack; /* a node of the tree, plus 1 and the size of the forest before that tree */
	u32_vec path;
};

void forest_builder__add(struct forest_builder *builder, u32 stack, struct counts counts, u32 tag);

/* Says that the stack will soon be added. */
void forest_builder__prefetch(const struct forest_builder *builder, u32 stack);

/* Moves what was added into the forest, and returns its root. Rows that share a node keep their order. */
u32 forest_builder__finish_tree(struct forest_builder *builder, bool is_last);

void forest_builder__exit(struct forest_builder *builder);
