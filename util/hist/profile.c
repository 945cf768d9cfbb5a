// SPDX-License-Identifier: GPL-2.0
#include "util/hist/profile.h"

#define DEFAULT_PARENT_PATTERN "^sys_|^do_page_fault"

static u32 intern_context(struct profile *profile, struct thread *thread)
{
	u32 context = tuples__id(&profile->contexts, profile->values);

	if (context == profile->threads.nr)
		vec__push(&profile->threads, thread__get(thread));
	return context;
}

void profile__add(struct profile *profile, const struct resolved_sample *resolved, u32 event, u64 period)
{
	const struct thread *thread = resolved->thread;
	struct tally *tally = profile__tally(profile, event);
	struct tally_row added = {
		.leaf = resolved->leaf,
		.stack = profile->tool.wants_stacks ? resolved->stack : EMPTY_STACK,
		.counts = { period, 1 },
	};
	u32 hash;

	if (filter__hides_thread(&profile->config->filter, resolved->comm, thread->pid, thread->tid)) {
		counts__add(&tally->hidden, added.counts);
		return;
	}

	vec__for_each(key, &profile->layout.sample_keys)
		profile->values[(*key)->slot] = (*key)->of_sample(profile, *key, resolved);
	hash = tuples__hash(&profile->contexts, (u64)added.leaf << 32 | added.stack, profile->values);
	hashidx__for_each_match(id, &tally->index, hash) {
		struct tally_row *row = &tally->rows.at[id];

		if (row->leaf == added.leaf && row->stack == added.stack &&
		    tuples__matches(&profile->contexts, row->context, profile->values)) {
			counts__add(&row->counts, added.counts);
			return;
		}
	}

	added.context = intern_context(profile, resolved->thread);
	hashidx__add(&tally->index, hash, tally->rows.nr);
	vec__push(&tally->rows, added);
}

static struct error *take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct profile *profile = container_of(tool, struct profile, tool);
	struct resolved_sample placed = *resolved;
	u64 period;
	u32 event;

	if (toggle__drops(&profile->toggle, resolved->sample->evsel))
		return NULL;
	event = merge__place(&profile->merge, profile->frames, &placed, &period);
	profile__add(profile, &placed, event, period);
	return NULL;
}

static struct error *take_branches(struct tool *tool, const struct resolved_sample *resolved)
{
	struct profile *profile = container_of(tool, struct profile, tool);
	const struct sample *sample = resolved->sample;
	struct maps *kernel = profile->machine->kernel_maps, *user = resolved->thread->maps;
	struct resolved_sample source = *resolved;
	u64 period;
	u32 event;

	if (toggle__drops(&profile->toggle, sample->evsel))
		return NULL;
	event = merge__place(&profile->merge, profile->frames, &source, &period);
	for (u32 i = 0; i < sample->branches.nr; i++) {
		struct perf_branch_entry entry = sample_branches__entry(&sample->branches, i);

		source.leaf = frames__intern_anywhere(profile->frames, kernel, user, entry.from);
		profile->branch = (struct branch){ entry, frames__intern_anywhere(profile->frames, kernel,
										  user, entry.to) };
		profile__add(profile, &source, event, 1);
	}
	profile__tally(profile, event)->nr_with_branches += sample->branches.nr > 0;
	return NULL;
}

bool profile__has_samples(struct profile *profile, u32 first_event, u32 nr_events)
{
	for (u32 i = 0; i < nr_events; i++) {
		const struct tally *tally = profile__tally(profile, first_event + i);

		if (tally->rows.nr || tally->hidden.nr_samples)
			return true;
	}
	return false;
}

static bool has_stacks(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__has_callers(evsel) || evsel__has_lbr_stack(evsel))
			return true;
	}
	return false;
}

static struct error *no_stacks(const char *what)
{
	return error__hint(error__new("%s needs stacks, and the recording has none", what),
			   "Record with -g or --call-graph dwarf.");
}

static struct error *compile_parent_pattern(struct profile *profile)
{
	const char *pattern = profile->config->parent ?: DEFAULT_PARENT_PATTERN;
	int status = regcomp(&profile->parent_pattern, pattern, REG_EXTENDED | REG_NOSUB);
	char cause[128];

	if (status) {
		regerror(status, &profile->parent_pattern, cause, sizeof(cause));
		return error__usage("bad parent pattern '%s': %s", pattern, cause);
	}
	profile->has_parents = true;
	return NULL;
}

static enum detail needed_detail(const struct profile *profile)
{
	enum detail detail = profile->inlines ? DETAIL_INLINES : DETAIL_SYMBOL;

	if (profile->has_call_trees && profile->config->call_graph.key != CALL_KEY_FUNCTION)
		return DETAIL_LINES;
	vec__for_each(key, &profile->layout.all)
		detail = max(detail, (*key)->detail);
	return detail;
}

static struct error *settle_branches(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	bool has_any = false, has_plain = false;

	evlist__for_each(evsel, profile->evlist) {
		has_any |= evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK);
		has_plain |= evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK) && !evsel__has_lbr_stack(evsel);
	}
	if (config->branches == TRISTATE_ON && !has_any)
		return error__hint(error__new("-b needs branch stacks, and the recording has none"),
				   "Record with -b.");

	/* Asking for call trees or for callers' totals is asking for samples. */
	has_plain &= !config->call_graph.requested && config->children != TRISTATE_ON;
	profile->counts_branches = profile->machine && tristate__or(config->branches, has_plain);
	return NULL;
}

static struct error *settle_stacks(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	const struct call_graph_config *call_graph = &config->call_graph;
	bool stacks = !profile->counts_branches && has_stacks(profile->evlist);
	bool children = stacks && tristate__or(config->children, true);

	if (!stacks && call_graph->requested && call_graph->style != CALL_STYLE_NONE)
		return no_stacks("a call graph");
	if (config->hierarchy && config->fields)
		return error__usage("--hierarchy and --fields cannot be used together");

	profile->order = call_graph->order ?: children ? CALL_ORDER_CALLER : CALL_ORDER_CALLEE;
	profile->children = children && !config->hierarchy;
	profile->has_call_trees = stacks && call_graph->style != CALL_STYLE_NONE;
	profile->inlines =
		(profile->children || profile->has_call_trees) && tristate__or(config->inlines, true);
	TRY(layout__init(&profile->layout, config, profile->evlist, profile->children,
			 profile->counts_branches));

	if (!layout__find(&profile->layout, "parent"))
		return NULL;
	return stacks ? compile_parent_pattern(profile) : no_stacks("sorting by parent");
}

struct error *profile__init(struct profile *profile, const struct hist_config *config,
			    const struct evlist *evlist, struct frames *frames, struct machine *machine)
{
	*profile = (struct profile){
		.config = config,
		.evlist = evlist,
		.frames = frames,
		.machine = machine,
		.targets.keys.width = 2,
	};
	if (config->group_sort_index && config->group_sort_index >= evlist__nr(evlist))
		return error__usage("cannot sort by event %u of a group: the events count from 0 to %zu",
				    config->group_sort_index, (size_t)evlist__nr(evlist) - 1);
	TRY(merge__init(&profile->merge, config, evlist, frames, machine));
	TRY(toggle__init(&profile->toggle, &config->toggle, evlist));
	TRY(settle_branches(profile));
	TRY(settle_stacks(profile));

	profile->detail = needed_detail(profile);
	profile->contexts.width = profile->layout.sample_keys.nr;
	profile->values = xcalloc(profile->contexts.width + 1, sizeof(u64));
	sites__init(&profile->sites, profile->layout.site_keys.nr);
	profile->tool = (struct tool){
		.sample = profile->counts_branches ? take_branches : take_sample,
		.wants_stacks = profile->children || profile->has_call_trees || profile->has_parents,
		.wants_symbols = true,
		.resolves_all = true,
		.detail = profile->detail,
	};
	return NULL;
}

void profile__exit(struct profile *profile)
{
	vec__for_each(tally, &profile->tallies) {
		vec__exit(&tally->rows);
		hashidx__exit(&tally->index);
	}
	vec__exit(&profile->tallies);
	tuples__exit(&profile->contexts);
	vec__for_each(thread, &profile->threads)
		thread__put(*thread);
	vec__exit(&profile->threads);
	free(profile->values);
	layout__exit(&profile->layout);
	merge__exit(&profile->merge);
	sites__exit(&profile->sites);
	tuples__exit(&profile->targets.keys);
	vec__exit(&profile->targets.sites);
	outbuf__exit(&profile->text);
	if (profile->has_parents)
		regfree(&profile->parent_pattern);
	vec__exit(&profile->parents);
	vec__exit(&profile->is_parent);
}

static const char *name_if_parent(struct profile *profile, u32 frame)
{
	u32 own = profile__frame_sites(profile, frame).own;
	const struct site *site = profile__site(profile, own);
	enum tristate *matches = vec__slot(&profile->is_parent, site->function);

	if (!site->name)
		return NULL;
	if (*matches == TRISTATE_UNSET)
		*matches = regexec(&profile->parent_pattern, site->name, 0, NULL, 0) ? TRISTATE_OFF :
										       TRISTATE_ON;
	return *matches == TRISTATE_ON ? strpool__intern(&profile->sites.names, site->name) : NULL;
}

/* Of several matches, the first in the order of the call trees wins. */
const char *profile__parent(struct profile *profile, u32 stack)
{
	if (!profile->parents.nr)
		vec__push(&profile->parents, NULL);

	while (profile->parents.nr <= stack) {
		struct stack_node node = profile->frames->stacks.at[profile->parents.nr];
		const char *outer = profile->parents.at[node.caller];
		const char *inner = name_if_parent(profile, node.frame);

		vec__push(&profile->parents, profile->order == CALL_ORDER_CALLER ? outer ?: inner :
					     inner				 ?:
										   outer);
	}
	return profile->parents.at[stack];
}

u64 profile__intern_text(struct profile *profile)
{
	const char *text = strpool__intern(&profile->sites.names, outbuf__str(&profile->text));

	profile->text.len = 0;
	return (uintptr_t)text;
}
