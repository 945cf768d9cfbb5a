// SPDX-License-Identifier: GPL-2.0
#include "util/hist/flame.h"

struct flame_builder {
	const struct hists *hists;
	struct flame *flame;
	struct prefix_tree tree; /* of the ids of names; its nodes are the flame's */
	struct outbuf text;
	u32_vec name_plus_1;	/* by label */
	u32_vec by_forest_node; /* FLAME_ROOT until it is known */
	u32_vec path;
};

static void flame_builder__exit(struct flame_builder *builder)
{
	prefix_tree__exit(&builder->tree);
	outbuf__exit(&builder->text);
	vec__exit(&builder->name_plus_1);
	vec__exit(&builder->by_forest_node);
	vec__exit(&builder->path);
}

static u32 node_below(struct flame_builder *builder, u32 parent, u32 name, const struct hist_frame *frame)
{
	struct flame *flame = builder->flame;
	struct flame_node node = { .name = flame->names.strings.at[name], .frame = frame, .parent = parent };
	u32 id = prefix_tree__child(&builder->tree, parent, name);

	if (id == flame->nodes.nr) {
		node.key = hash__pair(flame->nodes.at[parent].key, hash__bytes(node.name, strlen(node.name)));
		node.depth = flame->nodes.at[parent].depth + 1;
		flame->nodes.at[parent].nr_children++;
		vec__push(&flame->nodes, node);
	}
	return id;
}

/* The id of what has been put in builder->text, which it empties. */
static u32 take_name(struct flame_builder *builder)
{
	const char *text = outbuf__str(&builder->text);

	builder->text.len = 0;
	text += strspn(text, " ");
	return strpool__id(&builder->flame->names, text, strlen(text));
}

static u32 frame_below(struct flame_builder *builder, u32 parent, u32 hist_frame)
{
	const struct hist_frame *frame = profile__hist_frame(builder->hists->profile, hist_frame);
	u32 *name_plus_1 = vec__slot(&builder->name_plus_1, frame->label);

	if (!*name_plus_1) {
		profile__print_label(builder->hists->profile, hist_frame, &builder->text);
		*name_plus_1 = take_name(builder) + 1;
	}
	return node_below(builder, parent, *name_plus_1 - 1, frame);
}

static u32 node_of_context(struct flame_builder *builder, const struct hist_entry *entry)
{
	u32 node = FLAME_ROOT;

	vec__for_each(key, &builder->hists->profile->layout.sample_keys) {
		struct cell cell = hists__cell(builder->hists, entry, *key);

		(*key)->print(&cell, &builder->text);
		node = node_below(builder, node, take_name(builder), NULL);
	}
	return node;
}

static u32 node_of_stack(struct flame_builder *builder, u32 context, u32 id)
{
	const struct forest_node *forest = builder->hists->forest.nodes.at;
	u32 *known = builder->by_forest_node.at, node;

	for (; forest[id].parent != NO_NODE && !known[id]; id = forest[id].parent)
		vec__push(&builder->path, id);
	for (node = known[id] ?: context; builder->path.nr; known[id] = node) {
		id = builder->path.at[--builder->path.nr];
		node = frame_below(builder, node, forest[id].hist_frame);
	}
	return node;
}

static void add_entry(struct flame_builder *builder, const struct hist_entry *entry)
{
	const struct hists *hists = builder->hists;
	struct counts without_stack = hists__stats(hists, entry)->self;
	u32 context, node;

	if (!without_stack.nr_samples)
		return;
	context = node_of_context(builder, entry);
	for (u32 row = entry->last_row; row != NO_ROW; row = hists->previous_row.at[row]) {
		struct counts counts = forest__sum(&hists->forest, row, row + 1);

		node = node_of_stack(builder, context, hists->forest.rows.at[row].node);
		counts__add(&builder->flame->nodes.at[node].own, counts);
		without_stack = counts__minus(without_stack, counts);
	}
	if (without_stack.nr_samples) {
		node = hists->profile->layout.frame_keys.nr ?
			       frame_below(builder, context, entry->hist_frame) :
			       context;
		counts__add(&builder->flame->nodes.at[node].own, without_stack);
	}
}

static int compare_siblings(const void *first, const void *second)
{
	const struct flame_node *a = first, *b = second;

	return COMPARE(a->parent, b->parent)			 ?:
		       COMPARE(b->total.period, a->total.period) ?:
								   strcmp(a->name, b->name);
}

/* The nodes are as they were made, a parent before its children. Leaves each family side by side. */
static void add_up_and_group(struct flame *flame)
{
	struct flame_node *nodes = flame->nodes.at;
	u32 next = 1;

	for (u32 id = flame->nodes.nr; id--;) {
		counts__add(&nodes[id].total, nodes[id].own);
		if (id != FLAME_ROOT)
			counts__add(&nodes[nodes[id].parent].total, nodes[id].total);
	}
	vec__for_each(node, &flame->nodes) {
		node->first_child = next;
		next += node->nr_children;
	}
	qsort(nodes + 1, flame->nodes.nr - 1, sizeof(*nodes), compare_siblings);
}

static void put_in_rows(struct flame *flame)
{
	struct flame_node *grouped __free = xmemdup(flame->nodes.at, flame->nodes.nr * sizeof(*grouped));
	struct flame_node *nodes = flame->nodes.at;

	for (u32 id = FLAME_ROOT, next = 1; id < next; id++) {
		const struct flame_node *children = &grouped[nodes[id].first_child];
		u64 start = nodes[id].start;

		nodes[id].first_child = next;
		for (u32 i = 0; i < nodes[id].nr_children; i++, next++) {
			nodes[next] = children[i];
			nodes[next].parent = id;
			nodes[next].start = start;
			start += children[i].total.period;
		}
	}
}

void flame__build(struct flame *flame, const struct hists *hists)
{
	struct flame_builder builder __cleanup(flame_builder__exit) = { .hists = hists, .flame = flame };

	*flame = (struct flame){};
	prefix_tree__init(&builder.tree);
	vec__add(&flame->nodes)->name = "all";
	vec__slot(&builder.by_forest_node, hists->forest.nodes.nr);
	vec__for_each(entry, &hists->entries)
		add_entry(&builder, entry);
	add_up_and_group(flame);
	put_in_rows(flame);
}

void flame__exit(struct flame *flame)
{
	vec__exit(&flame->nodes);
	strpool__exit(&flame->names);
}

u32 flame__find(const struct flame *flame, u64 key)
{
	vec__for_each(node, &flame->nodes) {
		if (node->key == key)
			return node - flame->nodes.at;
	}
	return FLAME_ROOT;
}

bool flame__is_within(const struct flame *flame, u32 node, u32 above)
{
	while (node > above)
		node = flame->nodes.at[node].parent;
	return node == above;
}

u64 flame__matching_period(const struct flame *flame, u32 above, const char *text)
{
	u32_vec pending __cleanup(vec__exit) = {};
	u64 period = 0;

	vec__push(&pending, above);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		const struct flame_node *node = &flame->nodes.at[id];

		if (id != FLAME_ROOT && strstr(node->name, text)) {
			period += node->total.period;
			continue;
		}
		for (u32 i = 0; i < node->nr_children; i++)
			vec__push(&pending, node->first_child + i);
	}
	return period;
}
