// SPDX-License-Identifier: GPL-2.0
/* Turns a configuration's defaults into decisions, by the events, and refuses what they cannot give. */
#include "util/data/marks.h"
#include "util/hist/profile.h"

#define DEFAULT_PARENT_PATTERN "^sys_|^do_page_fault"

bool evlist__has_stacks(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__has_callers(evsel) || evsel__has_lbr_stack(evsel))
			return true;
	}
	return false;
}

static bool has_stacks(const struct profile *profile)
{
	return profile->config->branch_history || evlist__has_stacks(profile->evlist);
}

static struct error *no_stacks(const char *what)
{
	return error__hint(error__new("%s needs stacks, and the recording has none", what),
			   "Record with -g or --call-graph dwarf.");
}

static bool needs_lines(const struct profile *profile)
{
	vec__for_each(column, &profile->layout.all) {
		if ((*column)->needs_lines)
			return true;
	}
	return profile->config->wants_lines || profile->config->own_code.is_set ||
	       (profile->has_call_trees && profile->config->call_graph.key != CALL_KEY_FUNCTION);
}

static struct error *choose_branches(struct profile *profile)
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

	if (config->branch_history && !has_plain)
		return error__hint(
			error__new("--branch-history needs branch records, and the samples have none"),
			"Record with -b -g.");
	if (config->of_memory && !(evlist__sample_fields(profile->evlist) & PERF_SAMPLE_ADDR))
		return error__hint(
			error__new("the samples have no data addresses"),
			"Record with 'perf mem record', or with 'perf mem record -e page-faults' on any machine.");
	if (config->branches == TRISTATE_ON && (config->of_memory || config->branch_history))
		return error__usage("-b cannot be combined with --mem-mode or --branch-history");
	profile->keeps_branch_stats = has_plain && (config->wants_branch_stats || config->branch_history);

	/* Asking for call trees or for callers' totals is asking for samples. */
	has_plain &= !config->call_graph.requested && config->children != TRISTATE_ON && !config->of_memory &&
		     !config->branch_history;
	profile->counts_branches = profile->machine && tristate__or(config->branches, has_plain);
	return NULL;
}

static struct error *choose_stacks(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	const struct call_graph_config *call_graph = &config->call_graph;
	bool stacks = !profile->counts_branches && has_stacks(profile);
	bool children = stacks && tristate__or(config->children, !config->branch_history);

	if (!stacks && call_graph->requested && call_graph->style != CALL_STYLE_NONE)
		return no_stacks("a call graph");
	if (config->own_code.is_set && (config->inlines == TRISTATE_OFF || profile->counts_branches))
		return error__usage("--own-code cannot be used with --no-inline, nor on branches");
	if (config->hierarchy && config->fields)
		return error__usage("--hierarchy and --fields cannot be used together");

	profile->order = call_graph->order ?: children ? CALL_ORDER_CALLER : CALL_ORDER_CALLEE;
	profile->children = children && !config->hierarchy;
	profile->has_call_trees = stacks && call_graph->style != CALL_STYLE_NONE;
	profile->naming.inlines = (profile->children || profile->has_call_trees || config->own_code.is_set) &&
				  !config->goes_by_name && tristate__or(config->inlines, true);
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

static struct error *choose_layout(struct profile *profile)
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
	vec__for_each(column, &profile->layout.all)
		profile->keeps_branch_stats |= (*column)->needs_branch_stats;
	profile->follows_switches =
		filters_levels || config->leads_with_latency || layout__needs_switches(&profile->layout);
	return NULL;
}

/* Of several parents, the first in the order of the call trees wins. */
static struct error *choose_patterns(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	bool stacks = !profile->counts_branches && has_stacks(profile);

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

struct error *profile__choose_defaults(struct profile *profile)
{
	const struct hist_config *config = profile->config;
	const struct evlist *evlist = profile->evlist;

	if (config->group_sort_index && config->group_sort_index >= evlist__nr(evlist))
		return error__usage("cannot sort by event %u of a group: the events count from 0 to %zu",
				    config->group_sort_index, (size_t)evlist__nr(evlist) - 1);
	TRY(merge__init(&profile->merge, config, evlist, profile->frames, profile->machine));
	TRY(toggle__init(&profile->toggle, &config->toggle, evlist));
	TRY(choose_branches(profile));
	TRY(choose_stacks(profile));
	TRY(choose_layout(profile));
	TRY(choose_patterns(profile));
	profile->naming.lines = needs_lines(profile);
	return NULL;
}
