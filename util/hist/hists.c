// SPDX-License-Identifier: GPL-2.0
/* From a profile's rows to entries. A *scope* is the rows that share a context and a parent. */
#include "util/hist/hists.h"

#define NO_ITEM UINT32_MAX

/* A row that the filters leave. */
struct item {
	const struct tally_row *row;
	u32 member, scope;
	u32 site;   /* that it is charged to */
	u32 sprout; /* where its stack ends */
	u32 next;   /* that ends at the same node */
};

struct place_state {
	u32 entry_plus_1; /* an entry of an earlier scope counts as none */
	u32 nr_on_path;
	u32 pass; /* the anchor that stands for the place on the path, if it is on it */
};

/* A node on the path from the root to the node that is being visited. */
struct step {
	u32 end, place;
	u32 outer_pass;
};

struct builder {
	struct hists *hists;
	struct profile *profile;
	VEC(struct item) items;
	struct tuples scopes;
	struct planter planter;
	VEC(struct place_state) places;
	VEC(struct step) path;
	u32_vec first_item; /* by node, from the root on */

	/* The scope and the member at hand. */
	struct hist_entry scope;
	u32 member;
	bool has_anchors;
	bool weighs_latency; /* in a second walk over the same items */
};

static void builder__exit(struct builder *builder)
{
	vec__exit(&builder->items);
	tuples__exit(&builder->scopes);
	planter__exit(&builder->planter);
	vec__exit(&builder->places);
	vec__exit(&builder->path);
	vec__exit(&builder->first_item);
}

static const char *parent_of(struct profile *profile, const struct tally_row *row)
{
	return profile->parents.is_set ? profile__parent(profile, row->stack) : NULL;
}

static u64 latency_of(const struct tally *tally, const struct tally_row *row)
{
	return tally->latencies.nr ? tally->latencies.at[row - tally->rows.at] : 0;
}

static void collect_items(struct builder *builder, u32 member)
{
	struct profile *profile = builder->profile;
	const struct hist_config *config = profile->config;
	const struct tally *tally = profile__tally(profile, builder->hists->first_event + member);
	struct counts *total = &builder->hists->totals[member];
	u64 *total_latency = &builder->hists->total_latencies[member];

	if (!config->relative) {
		*total = tally->hidden;
		*total_latency = tally->hidden_latency;
	}
	vec__for_each(row, &tally->rows) {
		struct frame_sites sites = profile__frame_sites(profile, row->leaf);
		const char *parent = parent_of(profile, row);
		bool hidden = sites.hidden || (profile->parents.is_set && config->exclude_other && !parent);
		u32 scope = row->context;

		if (config->hide_unresolved && !profile__site(profile, sites.own)->symbol)
			continue;
		if (!hidden || !config->relative) {
			counts__add(total, row->counts);
			*total_latency += latency_of(tally, row);
		}
		if (hidden)
			continue;
		if (profile->parents.is_set)
			scope = tuples__id(&builder->scopes, (u64[]){ row->context, (uintptr_t)parent });
		*vec__add(&builder->items) =
			(struct item){ .row = row, .member = member, .scope = scope, .site = sites.own };
	}
}

/* A counting sort, which leaves the members of each scope in order. */
static void group_items(struct builder *builder)
{
	size_t nr_scopes = max(builder->scopes.nr, builder->profile->contexts.nr);
	u32_vec next __cleanup(vec__exit) = {};
	struct item *grouped;

	if (nr_scopes <= 1)
		return;
	grouped = xcalloc(builder->items.nr + 1, sizeof(*grouped));
	vec__slot(&next, nr_scopes);
	vec__for_each(item, &builder->items)
		next.at[item->scope + 1]++;
	for (size_t scope = 1; scope < next.nr; scope++)
		next.at[scope] += next.at[scope - 1];
	vec__for_each(item, &builder->items)
		grouped[next.at[item->scope]++] = *item;

	free(builder->items.at);
	builder->items.at = grouped;
	builder->items.cap = builder->items.nr;
}

u32 hists__add_stats(struct hists *hists)
{
	vec__slot(&hists->stats, hists->stats.nr + hists->nr_events - 1);
	return hists->stats.nr / hists->nr_events - 1;
}

static struct place_state *state_of(struct builder *builder, u32 site)
{
	return vec__slot(&builder->places, profile__site(builder->profile, site)->place);
}

static struct hist_entry *entry_of(struct builder *builder, struct place_state *state, u32 site)
{
	struct hists *hists = builder->hists;

	if (state->entry_plus_1 <= builder->scope.id) {
		struct hist_entry entry = builder->scope;

		entry.id = hists__add_stats(hists);
		entry.site = site;
		vec__push(&hists->entries, entry);
		state->entry_plus_1 = hists->entries.nr;
	}
	return &hists->entries.at[state->entry_plus_1 - 1];
}

static u32 add_anchor(struct hists *hists, u32 *list, u32 node, struct counts counts)
{
	vec__push(&hists->anchors, (struct anchor){ .node = node, .next = *list, .counts = counts });
	*list = hists->anchors.nr - 1;
	return *list;
}

static void take_from_anchor(struct hists *hists, u32 anchor, struct counts counts)
{
	hists->anchors.at[anchor].counts = counts__minus(hists->anchors.at[anchor].counts, counts);
}

static struct counts weight_of(const struct builder *builder, const struct item *item)
{
	struct counts counts = item->row->counts;

	if (builder->weighs_latency)
		counts.period = latency_of(
			profile__tally(builder->profile, builder->hists->first_event + item->member),
			item->row);
	return counts;
}

static void add_to_children(const struct builder *builder, struct hist_stats *stats, u64 weight)
{
	*(builder->weighs_latency ? &stats->children_latency : &stats->children) += weight;
}

/* Charges an item to its own entry. The path leads to `node`, where its stack ends. */
static void charge_item(struct builder *builder, const struct item *item, u32 node)
{
	struct hists *hists = builder->hists;
	const struct site *site = profile__site(builder->profile, item->site);
	struct place_state *state = state_of(builder, item->site);
	struct hist_entry *entry = entry_of(builder, state, item->site);
	struct hist_stats *stats = &hists__stats(hists, entry)[builder->member];
	struct counts counts = weight_of(builder, item);

	if (!state->nr_on_path)
		add_to_children(builder, stats, counts.period);
	if (builder->weighs_latency) {
		stats->latency += counts.period;
		return;
	}
	counts__add(&stats->self, counts);
	if (!site->in_guest)
		*(site->in_kernel ? &stats->in_kernel : &stats->in_user) += counts.period;

	if (!builder->has_anchors || node == NO_NODE)
		return;
	if (state->nr_on_path)
		take_from_anchor(hists, state->pass, counts);
	add_anchor(hists, &entry->tips, node, counts);
	entry->depth = max(entry->depth, (u32)builder->path.nr);
}

/* Only the outermost node of a place is credited, so that recursion counts once. */
static void credit_caller(struct builder *builder, struct place_state *state, u32 id)
{
	struct hists *hists = builder->hists;
	const struct forest_node *node = &hists->forest.nodes.at[id];
	struct hist_entry *entry = entry_of(builder, state, node->site);
	bool is_outermost = !state->nr_on_path++;

	if (is_outermost)
		add_to_children(builder, &hists__stats(hists, entry)[builder->member], node->total.period);
	if (!builder->has_anchors)
		return;

	if (builder->profile->order == CALL_ORDER_CALLEE) {
		if (!is_outermost)
			take_from_anchor(hists, state->pass, node->total);
		state->pass = add_anchor(hists, &entry->passes, id, node->total);
		entry->depth = max(entry->depth, (u32)builder->path.nr);
	} else if (is_outermost) {
		state->pass = add_anchor(hists, &entry->passes, id, node->total);
		entry->depth = max(entry->depth, node->height);
	}
}

static void enter_node(struct builder *builder, u32 id)
{
	const struct forest_node *node = &builder->hists->forest.nodes.at[id];
	struct place_state *state = state_of(builder, node->site);

	vec__push(&builder->path, (struct step){ node->end, state - builder->places.at, state->pass });
	if (builder->profile->children)
		credit_caller(builder, state, id);
}

static void leave_nodes_before(struct builder *builder, u32 id)
{
	for (; builder->path.nr && vec__last(&builder->path).end <= id; builder->path.nr--) {
		const struct step *step = &vec__last(&builder->path);
		struct place_state *state = &builder->places.at[step->place];

		state->nr_on_path -= builder->profile->children;
		state->pass = step->outer_pass;
	}
}

/* Builds the tree of one scope and member, and credits every entry in a single walk over it. */
static void walk_stacks(struct builder *builder, struct item *items, u32 nr)
{
	struct forest *forest = &builder->hists->forest;
	u32 root, *first;

	for (u32 i = 0; i < nr; i++)
		items[i].sprout =
			planter__add(&builder->planter, items[i].row->stack, weight_of(builder, &items[i]));
	root = builder->scope.root = planter__plant(&builder->planter, forest);

	vec__slot(&builder->first_item, forest->nodes.nr - root);
	first = memset(builder->first_item.at, 0xff, (forest->nodes.nr - root) * sizeof(*first));
	for (u32 i = nr; i--;) {
		u32 *head = &first[builder->planter.nodes.at[items[i].sprout] - root];

		items[i].next = *head;
		*head = i;
	}

	for (u32 id = root; id < forest->nodes.nr; id++) {
		leave_nodes_before(builder, id);
		if (id != root)
			enter_node(builder, id);
		for (u32 i = first[id - root]; i != NO_ITEM; i = items[i].next)
			charge_item(builder, &items[i], id == root ? NO_NODE : id);
	}
	leave_nodes_before(builder, NO_NODE);
}

/* The items are of one scope and one member. */
static void add_items(struct builder *builder, struct item *items, u32 nr, bool weighs_latency)
{
	const struct profile *profile = builder->profile;

	builder->member = items->member;
	builder->weighs_latency = weighs_latency;
	builder->has_anchors = profile->has_call_trees && !items->member && !weighs_latency;
	if (profile->children || builder->has_anchors) {
		walk_stacks(builder, items, nr);
		return;
	}
	for (u32 i = 0; i < nr; i++)
		charge_item(builder, &items[i], NO_NODE);
}

static void add_scopes(struct builder *builder)
{
	struct item *items = builder->items.at;

	for (u32 first = 0, end = 0; first < builder->items.nr; first = end) {
		while (end < builder->items.nr && items[end].scope == items[first].scope &&
		       items[end].member == items[first].member)
			end++;

		if (!first || items[first].scope != items[first - 1].scope) {
			builder->scope = (struct hist_entry){
				.id = builder->hists->entries.nr,
				.context = items[first].row->context,
				.parent = parent_of(builder->profile, items[first].row),
			};
		}
		add_items(builder, &items[first], end - first, false);
		if (builder->profile->has_latency)
			add_items(builder, &items[first], end - first, true);
	}
}

static void apply_symbol_filter(struct hists *hists)
{
	size_t nr_kept = 0;

	vec__for_each(entry, &hists->entries) {
		if (site__matches(profile__site(hists->profile, entry->site), hists->profile->config)) {
			hists->entries.at[nr_kept++] = *entry;
		} else if (hists->profile->config->relative && !hists->profile->children) {
			for (u32 i = 0; i < hists->nr_events; i++) {
				const struct hist_stats *stats = &hists__stats(hists, entry)[i];

				hists->totals[i] = counts__minus(hists->totals[i], stats->self);
				hists->total_latencies[i] -= stats->latency;
			}
		}
	}
	hists->entries.nr = nr_kept;
}

void hists__build(struct hists *hists, struct profile *profile, u32 first_event, u32 nr_events)
{
	struct builder builder __cleanup(builder__exit) = {
		.hists = hists,
		.profile = profile,
		.scopes.width = 2,
		.planter.profile = profile,
	};

	*hists = (struct hists){
		.profile = profile,
		.first_event = first_event,
		.nr_events = nr_events,
		.totals = xcalloc(nr_events, sizeof(*hists->totals)),
		.total_latencies = xcalloc(nr_events, sizeof(u64)),
	};
	vec__add(&hists->anchors);
	frames__resolve_all(profile->frames, profile->detail);

	for (u32 member = 0; member < nr_events; member++)
		collect_items(&builder, member);
	group_items(&builder);
	add_scopes(&builder);

	if (profile->config->symbol_filter && layout__find(&profile->layout, "symbol"))
		apply_symbol_filter(hists);
	hists__sort(hists, hists->entries.at, hists->entries.nr, sizeof(*hists->entries.at), NULL);
}

void hists__exit(struct hists *hists)
{
	vec__exit(&hists->entries);
	vec__exit(&hists->stats);
	free(hists->totals);
	free(hists->total_latencies);
	forest__exit(&hists->forest);
	vec__exit(&hists->anchors);
}
