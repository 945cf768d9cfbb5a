// SPDX-License-Identifier: GPL-2.0
/*
 * A node of a call tree stands for a set of nodes of the forest, each held by a *walker*. To find its
 * children, every walker takes one step, and the walkers are grouped by the label of the node that they
 * arrive at.
 */
#include "util/hist/call-tree.h"

#include "lib/bisect.h"

#define NO_WALKER UINT32_MAX
#define PREFETCH_DISTANCE 6

enum walk_direction {
	WALK_UP,	    /* towards the callers */
	WALK_DOWN_OWN,	    /* along the stacks of the entry's own samples */
	WALK_DOWN_THE_REST, /* along all the others */
};

struct walker {
	enum walk_direction direction;
	u32 node;
	u32 first_own, end_own; /* going down: the entry's own stacks that end at the node or below */
	u32 next;		/* in its group */
	struct counts counts;
};

/* Where the stack of some of the entry's own samples ends. */
struct own_stack {
	u32 node;
	struct counts before; /* the sum of the earlier ones */
};

/* Going up: samples that a node below the one at hand has been given already. */
struct claimed_samples {
	u32 node;
	struct counts counts;
};

struct walker_group {
	const struct hist_frame *frame;
	u32 label, first_walker;
	struct counts counts;
};

/* A node whose children are still to be found. Its walkers are the last of those waiting. */
struct pending_node {
	u32 node, nr_walkers;
};

struct call_tree_scratch {
	const struct hists *hists;
	const struct forest *forest;
	const struct hist_frame *frames;
	const struct hist_frame_ids *ids;
	VEC(struct own_stack) own; /* by rising node, and then one that ends them */
	VEC(struct claimed_samples) claimed;
	VEC(struct walker) waiting, moved;
	VEC(struct walker_group) groups;
	u32_vec group_plus_1; /* by label */
	VEC(struct pending_node) pending;
};

/* Puts a walker that has taken a step into the group of its node's label. */
static inline void arrive(struct call_tree_scratch *scratch, struct walker walker)
{
	struct walker_group *group;
	u32 hist_frame;
	u32 *group_plus_1;

	if (!walker.counts.nr_samples)
		return;
	hist_frame = scratch->forest->nodes.at[walker.node].hist_frame;
	group_plus_1 = &scratch->group_plus_1.at[scratch->ids[hist_frame].label];
	if (!*group_plus_1) {
		vec__push(&scratch->groups, (struct walker_group){ .frame = &scratch->frames[hist_frame],
								   .label = scratch->ids[hist_frame].label,
								   .first_walker = NO_WALKER });
		*group_plus_1 = scratch->groups.nr;
	}
	group = &scratch->groups.at[*group_plus_1 - 1];
	counts__add(&group->counts, walker.counts);

	/* Walkers that meet on their way up go on as one. */
	if (walker.direction == WALK_UP && group->first_walker != NO_WALKER &&
	    scratch->moved.at[group->first_walker].node == walker.node) {
		counts__add(&scratch->moved.at[group->first_walker].counts, walker.counts);
		return;
	}
	walker.next = group->first_walker;
	group->first_walker = scratch->moved.nr;
	vec__push(&scratch->moved, walker);
}

/* The first own stack in a range that does not end before `node`. It is usually at one end of the range. */
static inline u32 find_own(const struct call_tree_scratch *scratch, u32 first, u32 end, u32 node)
{
	if (first == end || scratch->own.at[first].node >= node)
		return first;
	if (scratch->own.at[end - 1].node < node)
		return end;
	return first + bisect(i, end - first, scratch->own.at[first + i].node < node);
}

/* Sends a walker to a node whose own stacks are among those of `from`. Returns where they end. */
static inline u32 go_down_to(struct call_tree_scratch *scratch, const struct walker *from, u32 node)
{
	struct walker walker = { .direction = from->direction, .node = node };

	walker.first_own = find_own(scratch, from->first_own, from->end_own, node);
	walker.end_own =
		find_own(scratch, walker.first_own, from->end_own, scratch->forest->nodes.at[node].end);
	walker.counts = counts__minus(scratch->own.at[walker.end_own].before,
				      scratch->own.at[walker.first_own].before);
	if (walker.direction == WALK_DOWN_THE_REST)
		walker.counts = counts__minus(forest__total(scratch->forest, node), walker.counts);
	arrive(scratch, walker);
	return walker.end_own;
}

static void step(struct call_tree_scratch *scratch, struct walker walker)
{
	const struct forest_node *nodes = scratch->forest->nodes.at, *node = &nodes[walker.node];

	/* Most nodes pass all their stacks on to one child. */
	if (walker.direction != WALK_UP && node->parent != NO_NODE && walker.node + 1 < node->end &&
	    node[1].end == node->end && node[1].first_row == node->first_row) {
		walker.node++;
		arrive(scratch, walker);
		return;
	}

	switch (walker.direction) {
	case WALK_UP:
		walker.node = node->parent;
		if (nodes[walker.node].parent != NO_NODE)
			arrive(scratch, walker);
		break;
	case WALK_DOWN_OWN:
		walker.first_own = find_own(scratch, walker.first_own, walker.end_own, walker.node + 1);
		while (walker.first_own < walker.end_own) {
			u32 child = forest__child_towards(scratch->forest, walker.node,
							  scratch->own.at[walker.first_own].node);

			walker.first_own = go_down_to(scratch, &walker, child);
		}
		break;
	case WALK_DOWN_THE_REST:
		for (u32 child = walker.node + 1; child < node->end; child = nodes[child].end)
			walker.first_own = go_down_to(scratch, &walker, child);
		break;
	}
}

static void start_walker_up(struct call_tree_scratch *scratch, u32 node, struct counts counts)
{
	arrive(scratch, (struct walker){ .direction = WALK_UP, .node = node, .counts = counts });
}

/* A sample goes up from where its stack ends if it is the entry's own, or else from the innermost call. */
static void start_up(struct call_tree_scratch *scratch, const struct hist_entry *entry)
{
	const u32 *previous_row = scratch->hists->previous_row.at;
	const struct forest *forest = scratch->forest;
	u32 row;

	for (row = entry->last_row; row != NO_ROW; row = previous_row[row])
		start_walker_up(scratch, forest->rows.at[row].node, forest__sum(forest, row, row + 1));

	/* Both lists run backwards, so whatever lies below a call has come before it. */
	row = entry->last_row;
	scratch->claimed.nr = 0;
	for (u32 call = entry->last_call; call != NO_NODE; call = scratch->hists->previous_call.at[call]) {
		struct counts total = forest__total(forest, call), left = total;

		for (; row != NO_ROW && forest->rows.at[row].node >= call; row = previous_row[row])
			vec__push(&scratch->claimed,
				  (struct claimed_samples){ forest->rows.at[row].node,
							    forest__sum(forest, row, row + 1) });
		while (scratch->claimed.nr && vec__last(&scratch->claimed).node < forest->nodes.at[call].end)
			left = counts__minus(left, scratch->claimed.at[--scratch->claimed.nr].counts);
		vec__push(&scratch->claimed, (struct claimed_samples){ call, total });
		start_walker_up(scratch, call, left);
	}
}

/* Returns how many there are. */
static u32 list_own_stacks(struct call_tree_scratch *scratch, const struct hist_entry *entry)
{
	const u32 *previous_row = scratch->hists->previous_row.at;
	struct counts before = {};
	struct own_stack *own;
	u32 nr = 0;

	for (u32 row = entry->last_row; row != NO_ROW; row = previous_row[row], nr++)
		counts__add(&before, forest__sum(scratch->forest, row, row + 1));
	own = vec__slot(&scratch->own, nr);
	*own = (struct own_stack){ NO_NODE, before };
	for (u32 row = entry->last_row; row != NO_ROW; row = previous_row[row]) {
		before = counts__minus(before, forest__sum(scratch->forest, row, row + 1));
		*--own = (struct own_stack){ scratch->forest->rows.at[row].node, before };
	}
	return nr;
}

static void start_down(struct call_tree_scratch *scratch, const struct hist_entry *entry)
{
	struct walker walker = { .direction = WALK_DOWN_OWN,
				 .node = entry->root,
				 .end_own = list_own_stacks(scratch, entry) };

	step(scratch, walker);
	walker.direction = WALK_DOWN_THE_REST;
	for (u32 call = entry->last_call; call != NO_NODE; call = scratch->hists->previous_call.at[call])
		go_down_to(scratch, &walker, call);
}

static int compare_labels(const void *first, const void *second)
{
	const struct walker_group *a = first, *b = second;

	return hist_frame__compare_labels(a->frame, b->frame);
}

static int compare_weights(const void *first, const void *second)
{
	const struct walker_group *a = first, *b = second;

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
		scratch->group_plus_1.at[group->label] = 0;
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
		struct pending_node pending = { .node = tree->nodes.nr };
		u32 hist_frame = group->frame - scratch->frames;

		vec__push(&tree->nodes, (struct call_node){ .hist_frame = hist_frame,
							    .parent = parent,
							    .total = group->counts });
		for (u32 id = group->first_walker; id != NO_WALKER; id = scratch->moved.at[id].next) {
			vec__push(&scratch->waiting, scratch->moved.at[id]);
			pending.nr_walkers++;
		}
		vec__push(&scratch->pending, pending);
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
	if (!hist_entry__has_stacks(entry) || hists__period(hists, entry) < tree->min_period)
		return;

	scratch->hists = hists;
	scratch->forest = &hists->forest;
	scratch->ids = profile->state.hist_frames.ids.at;
	scratch->frames = profile->state.hist_frames.all.at;
	vec__slot(&scratch->group_plus_1, profile->state.hist_frames.identities.nr);
	if (profile->order == CALL_ORDER_CALLER)
		start_down(scratch, entry);
	else
		start_up(scratch, entry);
	add_children(tree, CALL_TREE_ROOT);

	while (scratch->pending.nr) {
		struct pending_node pending = scratch->pending.at[--scratch->pending.nr];

		while (pending.nr_walkers--) {
			if (pending.nr_walkers >= PREFETCH_DISTANCE)
				prefetch(&scratch->forest->nodes
						  .at[scratch->waiting
							      .at[scratch->waiting.nr - 1 - PREFETCH_DISTANCE]
							      .node],
					 0, 1);
			step(scratch, scratch->waiting.at[--scratch->waiting.nr]);
		}
		add_children(tree, pending.node);
	}
}

void call_tree__exit(struct call_tree *tree)
{
	struct call_tree_scratch *scratch = take(tree->scratch);

	vec__exit(&tree->nodes);
	if (!scratch)
		return;
	vec__exit(&scratch->own);
	vec__exit(&scratch->claimed);
	vec__exit(&scratch->waiting);
	vec__exit(&scratch->moved);
	vec__exit(&scratch->groups);
	vec__exit(&scratch->group_plus_1);
	vec__exit(&scratch->pending);
	free(scratch);
}

const struct call_node *call_tree__sequel(const struct call_tree *tree, const struct call_node *node)
{
	const struct call_node *child = &tree->nodes.at[node->first_child];

	return node->nr_children == 1 && child->total.nr_samples == node->total.nr_samples ? child : NULL;
}

struct call_chain {
	u64 period;
	u32 visit, end;
};

/* The visits take parents and last children first; backwards, that is children first and in order. */
static int compare_chains(const void *first, const void *second)
{
	const struct call_chain *a = first, *b = second;

	return COMPARE(b->period, a->period) ?: COMPARE(b->visit, a->visit);
}

void call_tree__list_chains(const struct call_tree *tree, u32_vec *ends)
{
	VEC(struct call_chain) chains __cleanup(vec__exit) = {};
	u32_vec pending __cleanup(vec__exit) = {};

	vec__push(&pending, CALL_TREE_ROOT);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		const struct call_node *node = &tree->nodes.at[id];

		if (node->own.nr_samples && node->own.period >= tree->min_period)
			vec__push(&chains, (struct call_chain){ node->own.period, chains.nr, id });
		for (u32 i = 0; i < node->nr_children; i++)
			vec__push(&pending, node->first_child + i);
	}
	vec__sort(&chains, compare_chains);
	vec__for_each(chain, &chains)
		vec__push(ends, chain->end);
}
