/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stacks of a table's own samples as one tree. Below the root come the values of the keys that belong
 * to a sample, such as its command, and below those the frames, from the outermost caller on.
 */
#pragma once

#include "util/hist/hists.h"

#define FLAME_ROOT 0

struct flame_node {
	u64 key; /* of the names on its path, so it outlasts the hists */
	const char *name;
	const struct hist_frame *frame; /* NULL above the frames */
	u32 parent, depth;
	u32 first_child, nr_children; /* the heaviest first */
	u64 start;		      /* the period that lies to its left */
	struct counts total, own;
};

/* The nodes are in rows, each from left to right. They last as long as the hists. */
struct flame {
	VEC(struct flame_node) nodes;
	struct strpool names;
};

void flame__build(struct flame *flame, const struct hists *hists);
void flame__exit(struct flame *flame);

/* The root, if there is no such node. */
u32 flame__find(const struct flame *flame, u64 key);

/* Whether `node` is `above`, or below it. */
bool flame__is_within(const struct flame *flame, u32 node, u32 above);

/* The period of the stacks within `above` that have a name with this text in it, each stack once. */
u64 flame__matching_period(const struct flame *flame, u32 above, const char *text);
