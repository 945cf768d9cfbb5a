// SPDX-License-Identifier: GPL-2.0
#include "util/hist/forest.h"

/* Up to this many children are found by going from one to the next. */
#define MAX_UNLISTED_CHILDREN 3

enum { FAMILY_PARENT, FAMILY_SIZE, FAMILY_CHILDREN };

void forest__exit(struct forest *forest)
{
	vec__exit(&forest->nodes);
	vec__exit(&forest->rows);
	vec__exit(&forest->families);
	hashidx__exit(&forest->family_index);
}

static u32 family__child_towards(const u32 *family, u32 node)
{
	const u32 *first = &family[FAMILY_CHILDREN];

	for (u32 nr = family[FAMILY_SIZE]; nr > 1;) {
		u32 half = nr / 2;

		if (first[half] <= node)
			first += half;
		nr -= half;
	}
	return *first;
}

u32 forest__child_towards(const struct forest *forest, u32 parent, u32 node)
{
	u32 child = parent + 1, hash;

	if (node < forest->nodes.at[child].end)
		return child;

	hash = hash__u64(parent);
	hashidx__for_each_match(start, &forest->family_index, hash) {
		if (forest->families.at[start + FAMILY_PARENT] == parent)
			return family__child_towards(&forest->families.at[start], node);
	}
	while (node >= forest->nodes.at[child].end)
		child = forest->nodes.at[child].end;
	return child;
}

static u32 forest_builder__push_frame(struct forest_builder *builder, u32 node, u32 session_frame)
{
	struct frame_expansion expansion = hist_frames__expand(builder->hist_frames, session_frame);

	for (u32 id = expansion.first; id < expansion.first + expansion.nr; id++) {
		node = prefix_tree__child(&builder->tree, node, builder->hist_frames->ids.at[id].first_alike);
		if (node == builder->node_frames.nr)
			vec__push(&builder->node_frames, id);
	}
	return node;
}

void forest_builder__add(struct forest_builder *builder, u32 stack, struct counts counts, u32 tag)
{
	const struct frames *frames = builder->hist_frames->setup.frames;
	u32 base = builder->forest->nodes.nr + 1, node = PREFIX_TREE_ROOT, *known;

	if (!builder->tree.nodes.nr) {
		prefix_tree__init(&builder->tree);
		vec__push(&builder->node_frames, 0);
	}

	/* Climbs only as far as a stack that this tree has already. A caller's stack has a lower id. */
	vec__slot(&builder->by_stack, stack);
	known = builder->by_stack.at;
	for (; stack != EMPTY_STACK && known[stack] < base; stack = frames__callers(frames, stack)) {
		hist_frames__prefetch(builder->hist_frames, frames__innermost(frames, stack));
		vec__push(&builder->path, stack);
	}
	if (stack != EMPTY_STACK)
		node = known[stack] - base;

	while (builder->path.nr) {
		stack = builder->path.at[--builder->path.nr];
		node = forest_builder__push_frame(builder, node, frames__innermost(frames, stack));
		known[stack] = base + node;
	}
	vec__push(&builder->rows, (struct pending_row){ counts, node, tag });
}

void forest_builder__prefetch(const struct forest_builder *builder, u32 stack)
{
	const struct frames *frames = builder->hist_frames->setup.frames;

	prefetch(builder->by_stack.at, stack * sizeof(*builder->by_stack.at), 1);
	prefetch(&frames->stacks.nodes.at[stack], 0, 1);
}

/* Copies the tree's nodes into the forest in depth-first order, and tells the rows where theirs have gone. */
static void forest_builder__move_nodes(struct forest_builder *builder, u32 root)
{
	const struct prefix_node *tree = builder->tree.nodes.at;
	u32 nr = builder->tree.nodes.nr, *ids __free = xcalloc(nr, sizeof(*ids));
	struct forest_node *nodes;

	vec__reserve(&builder->forest->nodes, nr + 1);
	builder->forest->nodes.nr += nr;
	nodes = builder->forest->nodes.at;
	nodes[root + nr] = (struct forest_node){};

	/* Until a node has its new id, its slot holds how many are below it: the room to leave after it. */
	for (u32 old = nr - 1; old != PREFIX_TREE_ROOT; old--)
		ids[tree[old].parent] += ids[old] + 1;

	ids[PREFIX_TREE_ROOT] = root;
	nodes[root] = (struct forest_node){ .parent = NO_NODE, .end = root + 1 };
	for (u32 old = PREFIX_TREE_ROOT + 1; old < nr; old++) {
		u32 parent = ids[tree[old].parent], id = nodes[parent].end;

		nodes[parent].end += ids[old] + 1;
		ids[old] = id;
		nodes[id] = (struct forest_node){ parent, id + 1, builder->node_frames.at[old] };
	}
	vec__for_each(row, &builder->rows)
		row->node = ids[row->node];
}

/* A counting sort by node. */
static void forest_builder__move_rows(struct forest_builder *builder, u32 root)
{
	struct forest *forest = builder->forest;
	struct forest_node *nodes = forest->nodes.at;
	u32 first = forest->rows.nr, end = first + builder->rows.nr;
	struct counts sum = first ? forest->rows.at[first].before : (struct counts){};

	vec__reserve(&forest->rows, builder->rows.nr + 1);
	forest->rows.nr = end;
	forest->rows.at[end] = (struct forest_row){};

	/* Each node first gets the end of its rows, which comes down to their start as they are filled in. */
	nodes[root].first_row = first;
	vec__for_each(row, &builder->rows)
		nodes[row->node].first_row++;
	for (u32 node = root + 1; node <= forest->nodes.nr; node++)
		nodes[node].first_row += nodes[node - 1].first_row;
	while (builder->rows.nr) {
		const struct pending_row *row = &builder->rows.at[--builder->rows.nr];

		forest->rows.at[--nodes[row->node].first_row] =
			(struct forest_row){ row->counts, row->node, row->tag };
	}

	for (u32 id = first; id <= end; id++) {
		struct counts own = forest->rows.at[id].before;

		forest->rows.at[id].before = sum;
		counts__add(&sum, own);
	}
}

static void forest__list_family(struct forest *forest, u32 parent)
{
	const struct forest_node *nodes = forest->nodes.at;
	u32 nr_children = 0;

	for (u32 child = parent + 1; child < nodes[parent].end; child = nodes[child].end)
		nr_children++;
	if (nr_children <= MAX_UNLISTED_CHILDREN)
		return;

	hashidx__add(&forest->family_index, hash__u64(parent), forest->families.nr);
	vec__push(&forest->families, parent);
	vec__push(&forest->families, nr_children);
	for (u32 child = parent + 1; child < nodes[parent].end; child = nodes[child].end)
		vec__push(&forest->families, child);
}

u32 forest_builder__finish_tree(struct forest_builder *builder, bool is_last)
{
	struct forest *forest = builder->forest;
	u32 root = forest->nodes.nr;

	/* Each table goes as soon as it can: together they would double the peak of memory. */
	if (is_last)
		vec__exit(&builder->by_stack);
	hashidx__exit(&builder->tree.index);
	forest_builder__move_nodes(builder, root);
	prefix_tree__exit(&builder->tree);
	vec__exit(&builder->node_frames);
	forest_builder__move_rows(builder, root);

	for (u32 node = root; node < forest->nodes.nr; node++)
		forest__list_family(forest, node);
	return root;
}

void forest_builder__exit(struct forest_builder *builder)
{
	prefix_tree__exit(&builder->tree);
	vec__exit(&builder->node_frames);
	vec__exit(&builder->rows);
	vec__exit(&builder->by_stack);
	vec__exit(&builder->path);
}
