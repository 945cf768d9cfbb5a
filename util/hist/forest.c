// SPDX-License-Identifier: GPL-2.0
#include "util/hist/forest.h"

#define ROOT_SPROUT 0

/* A node of the tree that is growing. Its parent's id is lower than its own. */
struct sprout {
	u32 parent, site;
	u32 label, place;
	struct counts own;
};

void forest__exit(struct forest *forest)
{
	vec__exit(&forest->nodes);
	vec__exit(&forest->children);
}

u32 forest__child_towards(const struct forest *forest, u32 parent, u32 node)
{
	const struct forest_node *above = &forest->nodes.at[parent];
	const u32 *first = &forest->children.at[above->first_child];

	for (u32 nr = above->nr_children; nr > 1;) {
		u32 half = nr / 2;

		if (first[half] <= node)
			first += half;
		nr -= half;
	}
	return *first;
}

static bool sprout__equals(const struct sprout *a, const struct sprout *b)
{
	return a->parent == b->parent && a->label == b->label && a->place == b->place;
}

/* As in frames__intern_node(), a sprout right behind its parent is not in the index. */
static u32 sprout_below(struct planter *planter, u32 parent, u32 site_id)
{
	const struct site *site = profile__site(planter->profile, site_id);
	struct sprout sprout = {
		.parent = parent, .site = site_id, .label = site->label, .place = site->place
	};

	if (parent + 1 < planter->sprouts.nr) {
		u32 hash = hash__pair(parent, (u64)site->label << 32 | site->place);

		if (sprout__equals(&planter->sprouts.at[parent + 1], &sprout))
			return parent + 1;
		hashidx__for_each_match(id, &planter->index, hash) {
			if (sprout__equals(&planter->sprouts.at[id], &sprout))
				return id;
		}
		hashidx__add(&planter->index, hash, planter->sprouts.nr);
	}
	vec__push(&planter->sprouts, sprout);
	return planter->sprouts.nr - 1;
}

u32 planter__add(struct planter *planter, u32 stack, struct counts counts)
{
	const struct frames *frames = planter->profile->frames;
	u32 sprout = ROOT_SPROUT;

	if (!planter->sprouts.nr) {
		vec__add(&planter->sprouts);
		planter->nr_trees++;
	}

	/* Climbs only as far as a stack that this tree has already. */
	for (; stack != EMPTY_STACK; stack = frames->stacks.at[stack].caller) {
		u64 known = *vec__slot(&planter->by_stack, stack);

		if (known >> 32 == planter->nr_trees) {
			sprout = (u32)known;
			break;
		}
		vec__push(&planter->path, stack);
	}
	while (planter->path.nr) {
		struct frame_sites sites;

		stack = planter->path.at[--planter->path.nr];
		sites = profile__frame_sites(planter->profile, frames->stacks.at[stack].frame);
		for (u32 i = 0; i < sites.nr; i++)
			sprout = sprout_below(planter, sprout, sites.first + i);
		planter->by_stack.at[stack] = (u64)planter->nr_trees << 32 | sprout;
	}
	counts__add(&planter->sprouts.at[sprout].own, counts);
	return sprout;
}

/* Gives each sprout a node, leaving room after it for those below. */
static void place_sprouts(struct planter *planter, struct forest *forest, u32 root)
{
	const struct sprout *sprouts = planter->sprouts.at;
	u32 nr = planter->sprouts.nr, *nodes;

	planter->nodes.nr = 0;
	vec__slot(&planter->nodes, nr - 1);
	vec__slot(&forest->nodes, root + nr - 1);

	/* Until a sprout is placed, its slot holds how many are below it. */
	nodes = planter->nodes.at;
	for (u32 id = nr - 1; id > ROOT_SPROUT; id--)
		nodes[sprouts[id].parent] += nodes[id] + 1;

	nodes[ROOT_SPROUT] = root;
	forest->nodes.at[root] =
		(struct forest_node){ .parent = NO_NODE, .end = root + 1, .total = sprouts->own };
	for (u32 id = ROOT_SPROUT + 1; id < nr; id++) {
		u32 parent = nodes[sprouts[id].parent];
		struct forest_node *above = &forest->nodes.at[parent];
		u32 node = above->end;

		above->end += nodes[id] + 1;
		above->nr_children++;
		nodes[id] = node;
		forest->nodes.at[node] = (struct forest_node){
			.parent = parent,
			.end = node + 1,
			.site = sprouts[id].site,
			.height = 1,
			.total = sprouts[id].own,
		};
	}
}

u32 planter__plant(struct planter *planter, struct forest *forest)
{
	u32 root = forest->nodes.nr;
	struct forest_node *nodes;

	hashidx__exit(&planter->index);
	planter->index = (struct hashidx){};
	place_sprouts(planter, forest, root);
	vec__exit(&planter->sprouts);

	nodes = forest->nodes.at;
	for (u32 id = forest->nodes.nr - 1; id > root; id--) {
		struct forest_node *above = &nodes[nodes[id].parent];

		counts__add(&above->total, nodes[id].total);
		above->height = max(above->height, nodes[id].height + 1);
	}
	for (u32 id = root; id < forest->nodes.nr; id++) {
		nodes[id].first_child = forest->children.nr;
		for (u32 child = id + 1; child < nodes[id].end; child = nodes[child].end)
			vec__push(&forest->children, child);
	}
	return root;
}

void planter__exit(struct planter *planter)
{
	vec__exit(&planter->sprouts);
	hashidx__exit(&planter->index);
	vec__exit(&planter->by_stack);
	vec__exit(&planter->path);
	vec__exit(&planter->nodes);
}
