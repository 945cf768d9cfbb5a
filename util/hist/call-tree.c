// SPDX-License-Identifier: GPL-2.0
/*
 * A node of a call tree stands for a set of nodes of the forest, each held by a walker. To find its
 * children, every walker takes one step, and the walkers are grouped by the label that they land on.
 */
#include "util/hist/call-tree.h"

#define NO_WALKER UINT32_MAX

enum walk {
	WALK_UP,	    /* towards the callers */
	WALK_DOWN_TO_TIPS,  /* along the stacks of the entry's own samples */
	WALK_DOWN_THE_REST, /* along all the others */
};

struct walker {
	enum walk walk;
	u32 node;
	u32 first_tip, end_tip; /* going down: the entry's tips at the node or below */
	u32 next;		/* in its group */
	struct counts counts;
};

struct tip {
	u32 node;
	struct counts before; /* the sum of the earlier tips */
};

struct group {
	const struct site *site;
	u32 first_walker;
	struct counts counts;
};

/* A node whose children are still to be found. Its walkers are the last of those waiting. */
struct task {
	u32 node, nr_walkers;
};

struct call_tree_scratch {
	const struct hists *hists;
	const struct forest_node *forest;
	VEC(struct tip) tips; /* rising, and then one that ends them */
	VEC(struct walker) waiting, moved;
	VEC(struct group) groups;
	u32_vec group_plus_1; /* by label */
	VEC(struct task) tasks;
};

static void land(struct call_tree_scratch *scratch, struct walker walker)
{
	const struct site *site = profile__site(scratch->hists->profile, scratch->forest[walker.node].site);
	u32 *group_plus_1 = &scratch->group_plus_1.at[site->label];
	struct group *group;

	if (!walker.counts.nr_samples)
		return;
	if (!*group_plus_1) {
		vec__push(&scratch->groups, (struct group){ .site = site, .first_walker = NO_WALKER });
		*group_plus_1 = scratch->groups.nr;
	}
	group = &scratch->groups.at[*group_plus_1 - 1];
	counts__add(&group->counts, walker.counts);

	/* Walkers that meet on their way up go on as one. */
	if (walker.walk == WALK_UP && group->first_walker != NO_WALKER &&
	    scratch->moved.at[group->first_walker].node == walker.node) {
		counts__add(&scratch->moved.at[group->first_walker].counts, walker.counts);
		return;
	}
	walker.next = group->first_walker;
	group->first_walker = scratch->moved.nr;
	vec__push(&scratch->moved, walker);
}

/* The first tip in a range that is not before `node`. */
static u32 find_tip(const struct call_tree_scratch *scratch, u32 first, u32 end, u32 node)
{
	while (first < end) {
		u32 middle = first + (end - first) / 2;

		if (scratch->tips.at[middle].node < node)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

/* Lands a walker on a node, whose tips are among those of `from`. Returns where they end. */
static u32 land_below(struct call_tree_scratch *scratch, struct walker from, u32 node)
{
	struct walker walker = { .walk = from.walk, .node = node };

	walker.first_tip = find_tip(scratch, from.first_tip, from.end_tip, node);
	walker.end_tip = find_tip(scratch, walker.first_tip, from.end_tip, scratch->forest[node].end);
	walker.counts = counts__minus(scratch->tips.at[walker.end_tip].before,
				      scratch->tips.at[walker.first_tip].before);
	if (walker.walk == WALK_DOWN_THE_REST)
		walker.counts = counts__minus(scratch->forest[node].total, walker.counts);
	land(scratch, walker);
	return walker.end_tip;
}

static void step(struct call_tree_scratch *scratch, struct walker walker)
{
	const struct forest_node *nodes = scratch->forest, *node = &nodes[walker.node];

	switch (walker.walk) {
	case WALK_UP:
		walker.node = node->parent;
		if (nodes[walker.node].parent != NO_NODE)
			land(scratch, walker);
		break;
	case WALK_DOWN_TO_TIPS:
		walker.first_tip = find_tip(scratch, walker.first_tip, walker.end_tip, walker.node + 1);
		while (walker.first_tip < walker.end_tip) {
			u32 child = forest__child_towards(&scratch->hists->forest, walker.node,
							  scratch->tips.at[walker.first_tip].node);

			walker.first_tip = land_below(scratch, walker, child);
		}
		break;
	case WALK_DOWN_THE_REST:
		for (u32 child = walker.node + 1; child < node->end; child = nodes[child].end)
			walker.first_tip = land_below(scratch, walker, child);
		break;
	}
}

static void start_up(struct call_tree_scratch *scratch, u32 list)
{
	const struct anchor *anchors = scratch->hists->anchors.at;

	for (u32 id = list; id != NO_ANCHOR; id = anchors[id].next)
		land(scratch, (struct walker){ .walk = WALK_UP,
					       .node = anchors[id].node,
					       .counts = anchors[id].counts });
}

static void start_down(struct call_tree_scratch *scratch, const struct hist_entry *entry)
{
	const struct anchor *anchors = scratch->hists->anchors.at;
	struct walker walker = { .walk = WALK_DOWN_TO_TIPS, .node = entry->root };
	struct counts before = {};
	struct tip *tip;

	for (u32 id = entry->tips; id != NO_ANCHOR; id = anchors[id].next) {
		counts__add(&before, anchors[id].counts);
		walker.end_tip++;
	}
	tip = vec__slot(&scratch->tips, walker.end_tip);
	*tip = (struct tip){ NO_NODE, before };
	for (u32 id = entry->tips; id != NO_ANCHOR; id = anchors[id].next) {
		before = counts__minus(before, anchors[id].counts);
		*--tip = (struct tip){ anchors[id].node, before };
	}

	step(scratch, walker);
	walker.walk = WALK_DOWN_THE_REST;
	for (u32 id = entry->passes; id != NO_ANCHOR; id = anchors[id].next) {
		if (anchors[id].counts.nr_samples)
			land_below(scratch, walker, anchors[id].node);
	}
}

static int compare_labels(const void *first, const void *second)
{
	const struct group *a = first, *b = second;

	return site__compare_labels(a->site, b->site);
}

static int compare_weights(const void *first, const void *second)
{
	const struct group *a = first, *b = second;

	return COMPARE(b->counts.period, a->counts.period) ?: compare_labels(a, b);
}

static u64 share_of(u64 period, double percent)
{
	double share = (double)period * (percent / 100);

	return share < (double)period ? (u64)share : period;
}

/* Keeps the groups that reach the threshold, in order, and returns the sum of them all. */
static struct counts prune_groups(struct call_tree *tree)
{
	struct call_tree_scratch *scratch = tree->scratch;
	const struct call_graph_config *config = &scratch->hists->profile->config->call_graph;
	bool lists_chains = config->style == CALL_STYLE_FLAT || config->style == CALL_STYLE_FOLDED;
	u64 min_period = tree->min_period;
	struct counts sum = {};
	size_t nr_kept = 0;

	vec__for_each(group, &scratch->groups) {
		scratch->group_plus_1.at[group->site->label] = 0;
		counts__add(&sum, group->counts);
	}
	if (config->style == CALL_STYLE_FRACTAL)
		min_period = share_of(sum.period, config->threshold);
	vec__for_each(group, &scratch->groups) {
		if (group->counts.period >= min_period)
			scratch->groups.at[nr_kept++] = *group;
	}
	scratch->groups.nr = nr_kept;
	vec__sort(&scratch->groups, lists_chains ? compare_labels : compare_weights);
	return sum;
}

/* Turns the groups of walkers that have just moved into the children of a node. */
static void add_children(struct call_tree *tree, u32 parent)
{
	struct call_tree_scratch *scratch = tree->scratch;
	struct call_node *node = &tree->nodes.at[parent];
	struct counts below = prune_groups(tree);

	if (parent == CALL_TREE_ROOT)
		node->total = below;
	node->own = counts__minus(node->total, below);
	node->first_child = tree->nodes.nr;
	node->nr_children = scratch->groups.nr;

	vec__for_each(group, &scratch->groups) {
		struct task task = { .node = tree->nodes.nr };
		u32 site = group->site - profile__site(scratch->hists->profile, 0);

		vec__push(&tree->nodes,
			  (struct call_node){ .site = site, .parent = parent, .total = group->counts });
		for (u32 id = group->first_walker; id != NO_WALKER; id = scratch->moved.at[id].next) {
			vec__push(&scratch->waiting, scratch->moved.at[id]);
			task.nr_walkers++;
		}
		vec__push(&scratch->tasks, task);
	}
	scratch->groups.nr = scratch->moved.nr = 0;
}

void call_tree__build(struct call_tree *tree, const struct hists *hists, const struct hist_entry *entry)
{
	const struct profile *profile = hists->profile;
	const struct call_graph_config *config = &profile->config->call_graph;
	struct call_tree_scratch *scratch = tree->scratch = tree->scratch ?: xnew(struct call_tree_scratch);

	tree->nodes.nr = 0;
	vec__add(&tree->nodes);
	tree->min_period =
		config->style == CALL_STYLE_FRACTAL ? 0 : share_of(hists->totals->period, config->threshold);
	if ((!entry->tips && !entry->passes) || hists__period(hists, entry) < tree->min_period)
		return;

	scratch->hists = hists;
	scratch->forest = hists->forest.nodes.at;
	vec__slot(&scratch->group_plus_1, profile->sites.identities.nr);
	if (profile->order == CALL_ORDER_CALLER) {
		start_down(scratch, entry);
	} else {
		start_up(scratch, entry->tips);
		start_up(scratch, entry->passes);
	}
	add_children(tree, CALL_TREE_ROOT);

	while (scratch->tasks.nr) {
		struct task task = scratch->tasks.at[--scratch->tasks.nr];

		while (task.nr_walkers--)
			step(scratch, scratch->waiting.at[--scratch->waiting.nr]);
		add_children(tree, task.node);
	}
}

void call_tree__exit(struct call_tree *tree)
{
	struct call_tree_scratch *scratch = take(tree->scratch);

	vec__exit(&tree->nodes);
	if (!scratch)
		return;
	vec__exit(&scratch->tips);
	vec__exit(&scratch->waiting);
	vec__exit(&scratch->moved);
	vec__exit(&scratch->groups);
	vec__exit(&scratch->group_plus_1);
	vec__exit(&scratch->tasks);
	free(scratch);
}

const struct call_node *call_tree__sequel(const struct call_tree *tree, const struct call_node *node)
{
	const struct call_node *child = &tree->nodes.at[node->first_child];

	return node->nr_children == 1 && child->total.nr_samples == node->total.nr_samples ? child : NULL;
}

struct chain {
	u64 period;
	u32 visit, end;
};

/* The visits take parents and last children first; backwards, that is children first and in order. */
static int compare_chains(const void *first, const void *second)
{
	const struct chain *a = first, *b = second;

	return COMPARE(b->period, a->period) ?: COMPARE(b->visit, a->visit);
}

void call_tree__list_chains(const struct call_tree *tree, u32_vec *ends)
{
	VEC(struct chain) chains __cleanup(vec__exit) = {};
	u32_vec pending __cleanup(vec__exit) = {};

	vec__push(&pending, CALL_TREE_ROOT);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		const struct call_node *node = &tree->nodes.at[id];

		if (node->own.nr_samples && node->own.period >= tree->min_period)
			vec__push(&chains, (struct chain){ node->own.period, chains.nr, id });
		for (u32 i = 0; i < node->nr_children; i++)
			vec__push(&pending, node->first_child + i);
	}
	vec__sort(&chains, compare_chains);
	vec__for_each(chain, &chains)
		vec__push(ends, chain->end);
}
