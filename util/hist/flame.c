// SPDX-License-Identifier: GPL-2.0
#include "util/hist/flame.h"

struct builder {
	const struct hists *hists;
	struct flame *flame;
	struct hashidx index;
	struct outbuf text;
	VEC(const char *) names; /* by label */
	u32_vec by_forest_node;	 /* FLAME_ROOT until it is known */
	u32_vec path;
};

static void builder__exit(struct builder *builder)
{
	hashidx__exit(&builder->index);
	outbuf__exit(&builder->text);
	vec__exit(&builder->names);
	vec__exit(&builder->by_forest_node);
	vec__exit(&builder->path);
}

static u32 node_below(struct builder *builder, u32 parent, const char *name, const struct site *site)
{
	struct flame *flame = builder->flame;
	struct flame_node node = { .name = name, .site = site, .parent = parent };
	u32 hash = hash__pair(parent, (uintptr_t)name);

	hashidx__for_each_match(id, &builder->index, hash) {
		if (flame->nodes.at[id].parent == parent && flame->nodes.at[id].name == name)
			return id;
	}
	node.key = hash__pair(flame->nodes.at[parent].key, hash__bytes(name, strlen(name)));
	node.depth = flame->nodes.at[parent].depth + 1;
	flame->nodes.at[parent].nr_children++;
	hashidx__add(&builder->index, hash, flame->nodes.nr);
	vec__push(&flame->nodes, node);
	return flame->nodes.nr - 1;
}

static const char *take_name(struct builder *builder)
{
	const char *text = outbuf__str(&builder->text);

	builder->text.len = 0;
	return strpool__intern(&builder->flame->names, text + strspn(text, " "));
}

static u32 site_below(struct builder *builder, u32 parent, u32 id)
{
	const struct profile *profile = builder->hists->profile;
	const struct site *site = profile__site(profile, id);
	const char **name = vec__slot(&builder->names, site->label);

	if (!*name) {
		site__print_label(site, profile->config, &builder->text);
		*name = take_name(builder);
	}
	return node_below(builder, parent, *name, site);
}

static u32 node_of_context(struct builder *builder, const struct hist_entry *entry)
{
	u32 node = FLAME_ROOT;

	vec__for_each(key, &builder->hists->profile->layout.sample_keys) {
		struct cell cell = hists__cell(builder->hists, entry, *key);

		(*key)->print(&cell, &builder->text);
		node = node_below(builder, node, take_name(builder), NULL);
	}
	return node;
}

static u32 node_of_stack(struct builder *builder, u32 context, u32 id)
{
	const struct forest_node *forest = builder->hists->forest.nodes.at;
	u32 *known = builder->by_forest_node.at, node;

	for (; forest[id].parent != NO_NODE && !known[id]; id = forest[id].parent)
		vec__push(&builder->path, id);
	for (node = known[id] ?: context; builder->path.nr; known[id] = node) {
		id = builder->path.at[--builder->path.nr];
		node = site_below(builder, node, forest[id].site);
	}
	return node;
}

static void add_entry(struct builder *builder, const struct hist_entry *entry)
{
	const struct hists *hists = builder->hists;
	struct counts without_stack = hists__stats(hists, entry)->self;
	u32 context, node;

	if (!without_stack.nr_samples)
		return;
	context = node_of_context(builder, entry);
	for (u32 id = entry->tips; id != NO_ANCHOR; id = hists->anchors.at[id].next) {
		const struct anchor *tip = &hists->anchors.at[id];

		node = node_of_stack(builder, context, tip->node);
		counts__add(&builder->flame->nodes.at[node].own, tip->counts);
		without_stack = counts__minus(without_stack, tip->counts);
	}
	if (without_stack.nr_samples) {
		node = hists->profile->layout.site_keys.nr ? site_below(builder, context, entry->site) :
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
	struct builder builder __cleanup(builder__exit) = { .hists = hists, .flame = flame };

	*flame = (struct flame){};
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
