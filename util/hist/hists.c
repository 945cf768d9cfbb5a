// SPDX-License-Identifier: GPL-2.0
/*
 * From a profile's rows to entries. The rows that share a context and a parent are a *scope*. Each scope has
 * entries of its own, one for each combination of the keys of frames, and a tree in the forest for each
 * member.
 */
#include "util/hist/hists.h"

/* A row that the filters leave. */
struct shown_row {
	u32 row; /* among those of its event */
	u32 member, scope;
	u32 hist_frame; /* that it is charged to */
};

/* What the walk knows of one combination of the keys of frames. */
struct key_visit {
	u32 entry_plus_1; /* an entry of an earlier scope counts as none */
	u32 nr_on_path;
};

/* A node on the path from the root to the node that is being visited. */
struct path_step {
	u32 end, key_values;
	u32 deepest; /* the longest that the path has been since it got here */
};

struct hists_builder {
	struct hists *hists;
	struct profile *profile;
	VEC(struct shown_row) rows;
	struct tuples scopes;
	struct forest_builder forest;
	VEC(struct key_visit) visits; /* by key values */
	VEC(struct path_step) path;

	/* The scope and the member at hand. */
	struct hist_entry scope;
	u32 member;
	const struct event_rows *event;
	bool has_call_trees;
	u64_vec walked; /* by measure: the sum of the rows that the walk has passed */
};

static void hists_builder__exit(struct hists_builder *builder)
{
	vec__exit(&builder->rows);
	tuples__exit(&builder->scopes);
	forest_builder__exit(&builder->forest);
	vec__exit(&builder->visits);
	vec__exit(&builder->path);
	vec__exit(&builder->walked);
}

static const char *parent_of(struct profile *profile, const struct profile_row *row)
{
	return profile->parents.is_set ? profile__parent(profile, row->stack) : NULL;
}

static void add_to_totals(struct hists *hists, u32 member, struct counts counts, const u64_vec *measures,
			  size_t row)
{
	counts__add(&hists->totals[member], counts);
	for (u32 slot = 0; slot < hists->nr_measures; slot++)
		*hists__measure_total(hists, member, slot) += measures->at[row * hists->nr_measures + slot];
}

static void collect_rows(struct hists_builder *builder, u32 member)
{
	struct profile *profile = builder->profile;
	const struct hist_config *config = profile->config;
	const struct event_rows *event = profile__rows(profile, builder->hists->first_event + member);
	struct hist_frames *table = &profile->state.hist_frames;

	if (!config->relative && event->hidden.nr_samples)
		add_to_totals(builder->hists, member, event->hidden, &event->hidden_measures, 0);
	vec__reserve(&builder->rows, event->rows.nr);
	for (u32 id = 0; id < event->rows.nr; id++) {
		const struct profile_row *row = &event->rows.at[id];
		struct frame_expansion leaf =
			hist_frames__expand(table, hist_frames__charged(table, row->leaf, row->stack));
		const char *parent = parent_of(profile, row);
		bool is_hidden = leaf.is_hidden ||
				 (profile->parents.is_set && config->exclude_other && !parent) ||
				 !stack_pattern__keeps(&profile->stack_search, table, row->stack);
		u32 scope = row->context;

		if (config->hide_unresolved && !profile__hist_frame(profile, leaf.own)->symbol)
			continue;
		if (!is_hidden || !config->relative)
			add_to_totals(builder->hists, member, row->counts, &event->measures, id);
		if (is_hidden)
			continue;
		if (profile->parents.is_set)
			scope = tuples__id(&builder->scopes, (u64[]){ row->context, (uintptr_t)parent });
		vec__push(&builder->rows, (struct shown_row){ id, member, scope, leaf.own });
	}
}

/* A counting sort, which leaves the members of each scope in order. */
static void group_rows(struct hists_builder *builder)
{
	size_t nr_scopes = max(builder->scopes.nr, builder->profile->contexts.nr);
	u32_vec next __cleanup(vec__exit) = {};
	struct shown_row *grouped;

	if (nr_scopes <= 1)
		return;
	grouped = xcalloc(builder->rows.nr + 1, sizeof(*grouped));
	vec__slot(&next, nr_scopes);
	vec__for_each(row, &builder->rows)
		next.at[row->scope + 1]++;
	for (size_t scope = 1; scope < next.nr; scope++)
		next.at[scope] += next.at[scope - 1];
	vec__for_each(row, &builder->rows)
		grouped[next.at[row->scope]++] = *row;

	free(builder->rows.at);
	builder->rows.at = grouped;
	builder->rows.cap = builder->rows.nr;
}

u32 hists__add_stats(struct hists *hists)
{
	u32 id = hists->stats.nr / hists->nr_events;

	for (u32 member = 0; member < hists->nr_events; member++)
		vec__add(&hists->stats);
	if (hists->nr_measures)
		vec__slot(&hists->sums, hists->stats.nr * hists->nr_measures - 1);
	return id;
}

void hists__add_up(const struct hists *hists, const struct hist_entry *sum, const struct hist_entry *more)
{
	for (u32 member = 0; member < hists->nr_events; member++) {
		counts__add(&hists__stats(hists, sum)[member].self, hists__stats(hists, more)[member].self);
		hists__stats(hists, sum)[member].children += hists__stats(hists, more)[member].children;
		for (u32 slot = 0; slot < hists->nr_measures; slot++) {
			const struct measure_sums *added = hists__sums(hists, more, member, slot);

			hists__sums(hists, sum, member, slot)->self += added->self;
			hists__sums(hists, sum, member, slot)->children += added->children;
		}
	}
}

static __noinline void add_entry(struct hists_builder *builder, struct key_visit *visit, u32 hist_frame)
{
	struct hists *hists = builder->hists;
	struct hist_entry entry = builder->scope;

	entry.id = hists__add_stats(hists);
	entry.hist_frame = hist_frame;
	entry.key_values = visit - builder->visits.at;
	vec__push(&hists->entries, entry);
	visit->entry_plus_1 = hists->entries.nr;
}

static struct key_visit *visit_of(const struct hists_builder *builder, u32 hist_frame)
{
	return &builder->visits.at[builder->profile->state.hist_frames.ids.at[hist_frame].key_values];
}

static struct hist_entry *entry_of(struct hists_builder *builder, struct key_visit *visit, u32 hist_frame)
{
	if (visit->entry_plus_1 <= builder->scope.id)
		add_entry(builder, visit, hist_frame);
	return &builder->hists->entries.at[visit->entry_plus_1 - 1];
}

/* Charges a row to its own entry, and returns that. The path leads to the node where its stack ends. */
static struct hist_entry *charge_row(struct hists_builder *builder, const struct shown_row *shown,
				     struct counts counts)
{
	struct hists *hists = builder->hists;
	struct key_visit *visit = visit_of(builder, shown->hist_frame);
	struct hist_entry *entry = entry_of(builder, visit, shown->hist_frame);
	struct hist_stats *stats = &hists__stats(hists, entry)[builder->member];

	/* An entry that is on the path gets the row as one of its callees. */
	counts__add(&stats->self, counts);
	stats->children += visit->nr_on_path ? 0 : counts.period;
	for (u32 slot = 0; slot < hists->nr_measures; slot++) {
		u64 value = builder->event->measures.at[(size_t)shown->row * hists->nr_measures + slot];
		struct measure_sums *sums = hists__sums(hists, entry, builder->member, slot);

		sums->self += value;
		sums->children += visit->nr_on_path ? 0 : value;
		builder->walked.at[slot] += value;
	}
	return entry;
}

/* Credits an entry for what is walked between a call with `is_leaving` false and one with it true. */
static void credit_measures(struct hists_builder *builder, const struct hist_entry *entry, bool is_leaving)
{
	for (u32 slot = 0; slot < builder->hists->nr_measures; slot++)
		hists__sums(builder->hists, entry, builder->member, slot)->children +=
			is_leaving ? builder->walked.at[slot] : -builder->walked.at[slot];
}

/* Only the outermost node of an entry is credited, so that recursion counts once. */
static void credit_caller(struct hists_builder *builder, struct key_visit *visit, u32 node)
{
	struct hists *hists = builder->hists;
	bool is_outermost = !visit->nr_on_path++,
	     starts_at_callees = builder->profile->order == CALL_ORDER_CALLEE;
	struct hist_entry *entry;

	if (!is_outermost && !starts_at_callees)
		return;
	entry = entry_of(builder, visit, hists->forest.nodes.at[node].hist_frame);
	if (is_outermost) {
		hists__stats(hists, entry)[builder->member].children +=
			forest__total(&hists->forest, node).period;
		credit_measures(builder, entry, false);
	}
	if (!builder->has_call_trees)
		return;
	hists->previous_call.at[node] = entry->last_call;
	entry->last_call = node;
	if (starts_at_callees)
		entry->depth = max(entry->depth, (u32)builder->path.nr);
}

static void enter_node(struct hists_builder *builder, u32 id)
{
	const struct forest_node *node = &builder->hists->forest.nodes.at[id];
	struct key_visit *visit = visit_of(builder, node->hist_frame);

	vec__push(&builder->path,
		  (struct path_step){ node->end, visit - builder->visits.at, builder->path.nr + 1 });
	if (builder->profile->children)
		credit_caller(builder, visit, id);
}

static void leave_node(struct hists_builder *builder)
{
	struct path_step step = builder->path.at[--builder->path.nr];
	struct key_visit *visit = &builder->visits.at[step.key_values];
	struct hist_entry *entry;

	if (builder->path.nr)
		vec__last(&builder->path).deepest = max(vec__last(&builder->path).deepest, step.deepest);
	if (!builder->profile->children || --visit->nr_on_path)
		return;

	entry = &builder->hists->entries.at[visit->entry_plus_1 - 1];
	credit_measures(builder, entry, true);
	if (builder->has_call_trees && builder->profile->order == CALL_ORDER_CALLER)
		entry->depth = max(entry->depth, step.deepest - (u32)builder->path.nr);
}

static void charge_rows_of_node(struct hists_builder *builder, u32 node)
{
	struct hists *hists = builder->hists;
	const struct forest *forest = &hists->forest;

	for (u32 row = forest->nodes.at[node].first_row; row < forest->nodes.at[node + 1].first_row; row++) {
		struct hist_entry *entry = charge_row(builder, &builder->rows.at[forest->rows.at[row].tag],
						      forest__sum(forest, row, row + 1));

		if (builder->has_call_trees && builder->path.nr) {
			hists->previous_row.at[row] = entry->last_row;
			entry->last_row = row;
			entry->depth = max(entry->depth, (u32)builder->path.nr);
		}
	}
}

/* Only the items that get linked are ever read, so the others are left as they are. */
static void lengthen_links(u32_vec *links, size_t nr)
{
	vec__reserve(links, nr - links->nr);
	links->nr = nr;
}

/* The walk goes through the nodes and the rows in order, but what they lead to lies all over memory. */
static void prefetch_ahead(const struct hists_builder *builder, u32 node)
{
	const struct forest *forest = &builder->hists->forest;
	const struct forest_node *near = &forest->nodes.at[node] + HISTS_PREFETCH_DISTANCE,
				 *far = near + HISTS_PREFETCH_DISTANCE;

	prefetch(&builder->profile->state.hist_frames.ids.at[far->hist_frame], 0, 1);
	prefetch(builder->rows.at, forest->rows.at[far->first_row].tag * sizeof(*builder->rows.at), 1);
	prefetch(visit_of(builder, near->hist_frame), 0, 1);
}

/* Credits every entry of a scope in a single walk over its tree. */
static void walk_tree(struct hists_builder *builder, u32 root)
{
	struct hists *hists = builder->hists;

	if (builder->has_call_trees) {
		lengthen_links(&hists->previous_row, hists->forest.rows.nr);
		lengthen_links(&hists->previous_call,
			       builder->profile->children ? hists->forest.nodes.nr : 0);
	}
	charge_rows_of_node(builder, root);
	for (u32 node = root + 1; node < hists->forest.nodes.nr; node++) {
		if (node + 2 * HISTS_PREFETCH_DISTANCE < hists->forest.nodes.nr)
			prefetch_ahead(builder, node);
		while (builder->path.nr && vec__last(&builder->path).end <= node)
			leave_node(builder);
		enter_node(builder, node);
		charge_rows_of_node(builder, node);
	}
	while (builder->path.nr)
		leave_node(builder);
}

/* The rows from `first` up to `end` are of one scope and one member. */
static void add_rows(struct hists_builder *builder, u32 first, u32 end)
{
	const struct profile *profile = builder->profile;
	const struct shown_row *shown = builder->rows.at;
	const struct profile_row *rows = builder->event->rows.at;
	bool needs_tree = profile->children || builder->has_call_trees;

	for (u32 i = first; needs_tree && i < end; i++) {
		if (i + HISTS_PREFETCH_DISTANCE < end)
			forest_builder__prefetch(&builder->forest,
						 rows[shown[i + HISTS_PREFETCH_DISTANCE].row].stack);
		forest_builder__add(&builder->forest, rows[shown[i].row].stack, rows[shown[i].row].counts, i);
	}
	vec__slot(&builder->visits, profile->state.hist_frames.key_values.nr);

	if (needs_tree) {
		builder->scope.root = forest_builder__finish_tree(&builder->forest, end == builder->rows.nr);
		walk_tree(builder, builder->scope.root);
		return;
	}
	for (u32 i = first; i < end; i++)
		charge_row(builder, &shown[i], rows[shown[i].row].counts);
}

static void add_scopes(struct hists_builder *builder)
{
	const struct shown_row *shown = builder->rows.at;

	for (u32 first = 0, end = 0; first < builder->rows.nr; first = end) {
		while (end < builder->rows.nr && shown[end].scope == shown[first].scope &&
		       shown[end].member == shown[first].member)
			end++;

		builder->member = shown[first].member;
		builder->event =
			profile__rows(builder->profile, builder->hists->first_event + builder->member);
		builder->has_call_trees = builder->profile->has_call_trees && !builder->member;
		if (!first || shown[first].scope != shown[first - 1].scope) {
			const struct profile_row *row = &builder->event->rows.at[shown[first].row];

			builder->scope = (struct hist_entry){
				.id = builder->hists->entries.nr,
				.context = row->context,
				.parent = parent_of(builder->profile, row),
				.last_row = NO_ROW,
				.last_call = NO_NODE,
			};
		}
		add_rows(builder, first, end);
	}
}

static void take_from_totals(struct hists *hists, const struct hist_entry *entry)
{
	for (u32 member = 0; member < hists->nr_events; member++) {
		hists->totals[member] =
			counts__minus(hists->totals[member], hists__stats(hists, entry)[member].self);
		for (u32 slot = 0; slot < hists->nr_measures; slot++)
			*hists__measure_total(hists, member, slot) -=
				hists__sums(hists, entry, member, slot)->self;
	}
}

static void apply_symbol_filter(struct hists *hists)
{
	const struct profile *profile = hists->profile;
	size_t nr_kept = 0;

	vec__for_each(entry, &hists->entries) {
		if (hist_frame__matches(profile__hist_frame(profile, entry->hist_frame), profile->config))
			hists->entries.at[nr_kept++] = *entry;
		else if (profile->config->relative && !profile->children)
			take_from_totals(hists, entry);
	}
	hists->entries.nr = nr_kept;
}

static void hists__add_entries(struct hists *hists)
{
	struct hists_builder builder __cleanup(hists_builder__exit) = {
		.hists = hists,
		.profile = hists->profile,
		.scopes.width = 2,
		.forest = { &hists->forest, &hists->profile->state.hist_frames },
	};

	vec__slot(&builder.walked, hists->nr_measures);
	for (u32 member = 0; member < hists->nr_events; member++)
		collect_rows(&builder, member);
	group_rows(&builder);
	add_scopes(&builder);
}

void hists__build(struct hists *hists, struct profile *profile, u32 first_event, u32 nr_events)
{
	*hists = (struct hists){
		.profile = profile,
		.first_event = first_event,
		.nr_events = nr_events,
		.nr_measures = profile->layout.measures.nr,
		.totals = xcalloc(nr_events, sizeof(*hists->totals)),
		.measure_totals = xcalloc(nr_events * profile->layout.measures.nr, sizeof(u64)),
	};
	frames__resolve_all(profile->frames, naming__detail(profile->naming));
	hists__add_entries(hists);

	if (profile->config->symbol_filter && layout__find(&profile->layout, "symbol"))
		apply_symbol_filter(hists);
	hists__sort(hists, hists->entries.at, hists->entries.nr, sizeof(*hists->entries.at), NULL);
}

double hists__leading_percent(const struct hists *hists, const struct hist_entry *entry)
{
	u32 slot = hists->profile->layout.latency_slot;
	const struct measure_sums *latency;

	if (!hists->profile->config->leads_with_latency)
		return percent_of(hists__period(hists, entry), hists->totals->period);
	latency = hists__sums(hists, entry, 0, slot);
	return percent_of(hists->profile->children ? latency->children : latency->self,
			  *hists__measure_total(hists, 0, slot));
}

void hists__exit(struct hists *hists)
{
	vec__exit(&hists->entries);
	vec__exit(&hists->stats);
	vec__exit(&hists->sums);
	free(hists->totals);
	free(hists->measure_totals);
	forest__exit(&hists->forest);
	vec__exit(&hists->previous_row);
	vec__exit(&hists->previous_call);
}
