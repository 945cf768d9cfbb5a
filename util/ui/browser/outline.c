// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/outline.h"

struct row_folds {
	struct fold own, below;
};

/* A row whose turn has not come. Its key is still that of its parent. */
struct pending {
	struct outline_row row;
	u32 group; /* in the hierarchy */
	struct fold inherited;
	struct fold above; /* of the row that it is under */
	bool is_alone;	   /* under that row, so it opens with it: there is nothing to choose */
};

struct outline_builder {
	struct outline *outline;
	struct shown_table *shown;
	const struct profile *profile;
	VEC(struct pending) pending; /* the next is last */
	u64_vec label_names;
};

static void outline_builder__exit(struct outline_builder *builder)
{
	vec__exit(&builder->pending);
	vec__exit(&builder->label_names);
}

static u64 hash_text(const char *text)
{
	return hash__bytes(text, strlen(text));
}

static u64 key_below(struct outline_builder *builder, u64 key, u32 hist_frame)
{
	u64 *name =
		vec__slot(&builder->label_names, profile__hist_frame(builder->profile, hist_frame)->label);

	if (!*name)
		*name = hash_text(shown_table__label(builder->shown, hist_frame));
	return hash__pair(key, *name);
}

static struct fold later(struct fold a, struct fold b)
{
	return a.when > b.when ? a : b;
}

/* Adds the row, and makes `item` the pattern for its children. Returns whether they are shown. */
static bool add_row(struct outline_builder *builder, struct pending *item)
{
	const struct row_folds *folds = intmap__find(&builder->outline->folds, item->row.key);
	struct fold fold = item->is_alone ? later(item->inherited, item->above) : item->inherited;

	if (folds) {
		fold = later(fold, folds->own);
		item->inherited = later(item->inherited, folds->below);
	}
	item->row.is_open = item->row.can_open && fold.is_open;
	vec__push(&builder->outline->rows, item->row);
	item->row.depth++;
	item->above = fold;
	item->is_alone = false;
	return item->row.is_open;
}

static void add_frame(struct outline_builder *builder, struct pending *item, const struct call_tree *tree,
		      u32 node)
{
	item->row.key = key_below(builder, item->row.key, tree->nodes.at[node].hist_frame);
	vec__push(&builder->outline->rows,
		  (struct outline_row){ item->row.key, item->row.entry, node, item->row.depth, ROW_FRAME });
}

static u32 within_print_limit(const struct outline_builder *builder, u32 nr)
{
	return min(nr, builder->profile->config->call_graph.print_limit ?: nr);
}

static void queue_branches(struct outline_builder *builder, struct pending item, const struct call_node *node)
{
	item.row.kind = ROW_BRANCH;
	item.is_alone = node->nr_children == 1;
	for (u32 i = within_print_limit(builder, node->nr_children); i--;) {
		item.row.node = node->first_child + i;
		vec__push(&builder->pending, item);
	}
}

static void queue_tree(struct outline_builder *builder, struct pending item)
{
	const struct call_tree *tree = shown_table__tree(builder->shown, item.row.entry);
	enum tree_style style = builder->profile->config->call_graph.style;
	u32_vec ends __cleanup(vec__exit) = {};

	if (style != CALL_STYLE_FLAT && style != CALL_STYLE_FOLDED) {
		queue_branches(builder, item, &tree->nodes.at[CALL_TREE_ROOT]);
		return;
	}
	call_tree__list_chains(tree, &ends);
	item.row.kind = ROW_CHAIN;
	for (u32 i = within_print_limit(builder, ends.nr); i--;) {
		item.row.node = ends.at[i];
		vec__push(&builder->pending, item);
	}
}

static void queue_groups(struct outline_builder *builder, struct pending item)
{
	const struct hierarchy_node *nodes = builder->shown->hierarchy.nodes.at, *parent = &nodes[item.group];

	item.row.kind = ROW_GROUP;
	for (item.group = parent->first_child + parent->nr_children; item.group-- > parent->first_child;) {
		item.row.entry = &nodes[item.group].entry;
		item.row.node = nodes[item.group].level;
		if (table__shows(&builder->shown->table, item.row.entry))
			vec__push(&builder->pending, item);
	}
}

static bool has_tree(const struct hist_entry *entry)
{
	return hist_entry__has_stacks(entry);
}

static void visit_entry(struct outline_builder *builder, struct pending item)
{
	const struct hists *hists = &builder->shown->hists;
	double percent = percent_of(hists__period(hists, item.row.entry), hists->totals->period);

	/* Opening everything leaves out the long tail, as the text report does. */
	if (percent < builder->profile->config->call_graph.threshold &&
	    item.inherited.when == builder->outline->everything.when)
		item.inherited.is_open = false;
	item.row.can_open = has_tree(item.row.entry);
	if (add_row(builder, &item))
		queue_tree(builder, item);
}

static void visit_group(struct outline_builder *builder, struct pending item)
{
	struct shown_table *shown = builder->shown;

	item.row.key = hash__pair(item.row.key, hash_text(shown_table__cell(shown, item.row.entry,
									    shown->keys.at[item.row.node])));
	item.row.can_open = true;
	if (!shown->hierarchy.nodes.at[item.group].nr_children)
		visit_entry(builder, item);
	else if (add_row(builder, &item))
		queue_groups(builder, item);
}

static void visit_branch(struct outline_builder *builder, struct pending item)
{
	const struct call_tree *tree = shown_table__tree(builder->shown, item.row.entry);
	const struct call_node *node = &tree->nodes.at[item.row.node];

	item.row.key = key_below(builder, item.row.key, node->hist_frame);
	item.row.can_open = node->nr_children;
	if (!add_row(builder, &item))
		return;
	for (const struct call_node *next; (next = call_tree__sequel(tree, node)); node = next)
		add_frame(builder, &item, tree, next - tree->nodes.at);
	queue_branches(builder, item, node);
}

static void visit_chain(struct outline_builder *builder, struct pending item)
{
	const struct call_tree *tree = shown_table__tree(builder->shown, item.row.entry);
	u32_vec path __cleanup(vec__exit) = {};

	for (u32 id = item.row.node; id != CALL_TREE_ROOT; id = tree->nodes.at[id].parent) {
		item.row.key = key_below(builder, item.row.key, tree->nodes.at[id].hist_frame);
		vec__push(&path, id);
	}
	item.row.can_open = true;
	if (!add_row(builder, &item))
		return;
	while (path.nr)
		add_frame(builder, &item, tree, path.at[--path.nr]);
}

static void visit_pending(struct outline_builder *builder)
{
	while (builder->pending.nr) {
		struct pending item = builder->pending.at[--builder->pending.nr];

		if (item.row.kind == ROW_GROUP)
			visit_group(builder, item);
		else if (item.row.kind == ROW_BRANCH)
			visit_branch(builder, item);
		else
			visit_chain(builder, item);
	}
}

void outline__build(struct outline *outline, struct shown_table *shown)
{
	struct outline_builder builder __cleanup(outline_builder__exit) = { outline, shown,
									    shown->hists.profile };
	struct pending item = { .inherited = outline->everything };

	outline->rows.nr = 0;
	if (shown->hierarchy.nodes.nr) {
		queue_groups(&builder, item);
		visit_pending(&builder);
		return;
	}
	vec__for_each(entry, &shown->hists.entries) {
		if (!table__shows(&shown->table, entry))
			continue;
		item.row = (struct outline_row){ shown_table__entry_name(shown, entry), entry,
						 .kind = ROW_ENTRY };
		visit_entry(&builder, item);
		visit_pending(&builder);
	}
}

static void outline__forget_folds(struct outline *outline)
{
	intmap__for_each(entry, &outline->folds)
		free(entry->value);
	intmap__exit(&outline->folds);
	outline->folds = (struct intmap){};
}

void outline__exit(struct outline *outline)
{
	outline__forget_folds(outline);
	vec__exit(&outline->rows);
}

void outline__fold(struct outline *outline, const struct outline_row *row, bool open, bool with_all_below)
{
	struct row_folds *folds = intmap__find(&outline->folds, row->key) ?: xnew(struct row_folds);

	intmap__set(&outline->folds, row->key, folds);
	folds->own = (struct fold){ ++outline->nr_changes, open };
	if (with_all_below)
		folds->below = folds->own;
}

void outline__fold_all(struct outline *outline, bool open)
{
	outline__forget_folds(outline);
	outline->everything = (struct fold){ ++outline->nr_changes, open };
}

size_t outline__parent(const struct outline *outline, size_t index)
{
	u32 depth = outline->rows.at[index].depth;

	while (depth && outline->rows.at[index].depth >= depth)
		index--;
	return index;
}
