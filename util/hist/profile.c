// SPDX-License-Identifier: GPL-2.0
#include "util/hist/profile.h"

#include "util/data/marks.h"

#define DEFAULT_PARENT_PATTERN "^sys_|^do_page_fault"

static u32 intern_context(struct profile *profile, struct thread *thread)
{
	u32 context = tuples__id(&profile->contexts, profile->values);

	if (context == profile->threads.nr)
		vec__push(&profile->threads, thread__get(thread));
	return context;
}

static bool profile__hides(const struct profile *profile, const struct resolved_sample *resolved)
{
	const struct hist_config *config = profile->config;
	const struct thread *thread = resolved->thread;

	return filter__hides_thread(&config->filter, resolved->comm, thread->pid, thread->tid) ||
	       (config->has_socket && (u32)profile__socket(profile, resolved->sample) != config->socket) ||
	       (cpu_map__nr(&config->parallelism) &&
		!cpu_map__has(&config->parallelism, (int)parallelism__level(&profile->parallelism)));
}

static struct tally_row *row_for(struct profile *profile, struct tally *tally,
				 const struct resolved_sample *resolved)
{
	struct tally_row added = {
		.leaf = resolved->leaf,
		.stack = profile->tool.wants_stacks ? resolved->stack : EMPTY_STACK,
	};
	u32 hash;

	vec__for_each(key, &profile->layout.sample_keys)
		profile->values[(*key)->slot] = (*key)->of_sample(profile, *key, resolved);
	hash = tuples__hash(&profile->contexts, (u64)added.leaf << 32 | added.stack, profile->values);
	hashidx__for_each_match(id, &tally->index, hash) {
		struct tally_row *row = &tally->rows.at[id];

		if (row->leaf == added.leaf && row->stack == added.stack &&
		    tuples__matches(&profile->contexts, row->context, profile->values))
			return row;
	}

	added.context = intern_context(profile, resolved->thread);
	hashidx__add(&tally->index, hash, tally->rows.nr);
	vec__push(&tally->rows, added);
	return &vec__last(&tally->rows);
}

void profile__add(struct profile *profile, const struct resolved_sample *resolved, u32 event, u64 period)
{
	struct tally *tally = profile__tally(profile, event);
	struct tally_row *row = profile__hides(profile, resolved) ? NULL : row_for(profile, tally, resolved);

	counts__add(row ? &row->counts : &tally->hidden, (struct counts){ period, 1 });
	if (unlikely(profile->has_latency))
		*(row ? vec__slot(&tally->latencies, row - tally->rows.at) : &tally->hidden_latency) +=
			parallelism__latency(&profile->parallelism, period);
}

/* What every sample goes through first. Returns false if it counts nowhere. */
static bool admit_sample(struct profile *profile, const struct sample *sample)
{
	if (unlikely(profile->has_latency))
		parallelism__count_sample(&profile->parallelism, sample);
	return !toggle__drops(&profile->toggle, sample->evsel);
}

static void drop_ignored_callees(struct profile *profile, struct resolved_sample *resolved)
{
	u32 kept = stack_pattern__pick(&profile->cuts, profile, resolved->stack);

	if (kept != EMPTY_STACK && kept != resolved->stack) {
		resolved->stack = kept;
		resolved->leaf = profile->frames->stacks.at[kept].frame;
	}
}

static struct error *take_record(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct profile *profile = container_of(tool, struct profile, tool);

	if (profile->has_latency)
		parallelism__follow(&profile->parallelism, rec, id);
	return profile->listener ? profile->listener->record(profile->listener, rec, id) : NULL;
}

static struct error *take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct profile *profile = container_of(tool, struct profile, tool);
	struct resolved_sample placed = *resolved;
	u64 period;
	u32 event;

	if (!admit_sample(profile, resolved->sample))
		return NULL;
	event = merge__place(&profile->merge, profile->frames, &placed, &period);
	if (unlikely(profile->cuts.is_set))
		drop_ignored_callees(profile, &placed);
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

	if (!admit_sample(profile, sample))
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
	return NULL;
}

static bool has_switches(const struct evlist *evlist)
{
	bool has_any = false;

	evlist__for_each(evsel, evlist) {
		/* A wait has no share in the time that passes. */
		if (evsel__is_off_cpu(evsel))
			return false;
		has_any |= evsel->attr.context_switch;
	}
	return has_any;
}

static struct error *settle_layout(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	bool filters_levels = cpu_map__nr(&config->parallelism);
	struct layout_facts facts = {
		.children = profile->children,
		.branches = profile->counts_branches,
		.switches = config->may_show_latency && has_switches(profile->evlist),
	};

	if ((config->leads_with_latency || filters_levels) && !facts.switches)
		return error__hint(error__new("%s needs the context switches of a program that runs",
					      filters_levels ? "--parallelism" : "--latency"),
				   "Record with --latency, and without --off-cpu.");
	TRY(layout__init(&profile->layout, config, profile->evlist, facts));
	profile->has_latency = filters_levels || layout__needs_switches(&profile->layout);
	return NULL;
}

/* Of several parents, the first in the order of the call trees wins. */
static struct error *settle_patterns(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	bool stacks = !profile->counts_branches && has_stacks(profile->evlist);

	if (config->ignore_callees) {
		if (!stacks)
			return no_stacks("--ignore-callees");
		TRY(stack_pattern__init(&profile->cuts, config->ignore_callees, "--ignore-callees", true));
	}
	if (!layout__find(&profile->layout, "parent"))
		return NULL;
	if (!stacks)
		return no_stacks("sorting by parent");
	return stack_pattern__init(&profile->parents, config->parent ?: DEFAULT_PARENT_PATTERN, "parent",
				   profile->order == CALL_ORDER_CALLER);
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
	TRY(settle_layout(profile));
	TRY(settle_patterns(profile));

	profile->detail = needed_detail(profile);
	profile->contexts.width = profile->layout.sample_keys.nr;
	profile->values = xcalloc(profile->contexts.width + 1, sizeof(u64));
	sites__init(&profile->sites, profile->layout.site_keys.nr);
	profile->tool = (struct tool){
		.sample = profile->counts_branches ? take_branches : take_sample,
		.wants_stacks = profile->children || profile->has_call_trees || profile->parents.is_set ||
				profile->cuts.is_set,
		.wants_symbols = true,
		.resolves_all = true,
		.detail = profile->detail,
	};
	return NULL;
}

struct error *profile__open(struct profile *profile, const struct hist_config *config,
			    struct session *session)
{
	session__settle_events(session);
	TRY(profile__init(profile, config, session->evlist, &session->frames, session->machine));
	profile->tool.record = take_record;

	if (config->has_socket && !(evlist__sample_fields(session->evlist) & PERF_SAMPLE_CPU))
		return error__hint(error__new("cannot filter by socket: the samples do not have it"),
				   "Record with --sample-cpu.");
	if (!config->has_socket && !layout__find(&profile->layout, "socket"))
		return NULL;
	if (error__discard(features__cpu_places(&session->reader->features, &profile->cpus)))
		return error__new("the recording does not tell the sockets of its CPUs");
	return NULL;
}

void profile__settle(struct profile *profile)
{
	if (!parallelism__matters(&profile->parallelism))
		layout__withdraw_latency(&profile->layout);
}

void profile__exit(struct profile *profile)
{
	vec__for_each(tally, &profile->tallies) {
		vec__exit(&tally->rows);
		hashidx__exit(&tally->index);
		vec__exit(&tally->latencies);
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
	stack_pattern__exit(&profile->parents);
	stack_pattern__exit(&profile->cuts);
	vec__exit(&profile->cpus);
	parallelism__exit(&profile->parallelism);
}

const char *profile__parent(struct profile *profile, u32 stack)
{
	u32 picked = stack_pattern__pick(&profile->parents, profile, stack), site;

	if (picked == EMPTY_STACK)
		return NULL;
	site = profile__frame_sites(profile, profile->frames->stacks.at[picked].frame).own;
	return strpool__intern(&profile->sites.names, profile__site(profile, site)->name);
}

u64 profile__intern_text(struct profile *profile)
{
	const char *text = strpool__intern(&profile->sites.names, outbuf__str(&profile->text));

	profile->text.len = 0;
	return (uintptr_t)text;
}
