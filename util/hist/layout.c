// SPDX-License-Identifier: GPL-2.0
#include "util/hist/layout.h"

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/hist/branch-keys.h"
#include "util/hist/measures.h"
#include "util/hist/memory-keys.h"
#include "util/hist/sort-keys.h"
#include "util/hist/trace-keys.h"

/* Upstream's keys that we lack. */
static const char lacking_keys[] = "simd type typeoff typecln";

static const struct column *const tables[] = { sort_keys, measure_columns, branch_keys, branch_site_keys,
					       memory_keys };

/* In -F, these names of keys stand for numbers. */
static const char *const field_aliases[][2] = {
	{ "ins_lat", "weight2" },
	{ "p_stage_cyc", "weight3" },
	{ "retire_lat", "weight3" },
	{ "mem", "memory" },
};

struct layout_builder {
	struct layout *layout;
	const struct evlist *evlist;
	struct layout_facts facts;
	bool reads_fields; /* of -F */
};

static const struct column *find_row(const char *name, bool (*matches)(const char *, const char *))
{
	array__for_each(table, tables) {
		for (const struct column *row = *table; row->name; row++) {
			if (matches(row->name, name))
				return row;
		}
	}
	return NULL;
}

static struct error *unknown_key(const char *name)
{
	struct suggestion suggestion = { .typed = name };
	struct outbuf names __outbuf = {};
	string_vec lacking __cleanup(string_vec__exit) = {};
	bool is_lacking;

	text__split(lacking_keys, " ", &lacking);
	is_lacking = string_vec__has(&lacking, name);
	array__for_each(table, tables) {
		for (const struct column *row = *table; row->name; row++) {
			suggestion__consider(&suggestion, row->name);
			outbuf__printf(&names, "%s, ", row->name);
		}
	}
	if (suggestion.best && !is_lacking)
		return suggestion__hint(&suggestion, "",
					error__usage("unknown sort key or field '%s'", name));
	return error__hint(is_lacking ? error__usage("the sort key '%s' is not supported", name) :
					error__usage("unknown sort key or field '%s'", name),
			   "The keys are %sop, cache, memory, dtlb, and the fields of tracepoints.",
			   outbuf__str(&names));
}

static bool is_branch_key(const struct column *row)
{
	const struct column *key = branch_keys;

	while (key->name && key != row)
		key++;
	return key->name;
}

static struct error *check_samples(const struct evlist *evlist, const struct column *row)
{
	if (row->sample_fields && !(row->sample_fields & evlist__sample_fields(evlist)))
		return error__hint(
			error__new("cannot sort by %s: the samples do not have it", row->group ?: row->name),
			"%s", row->remedy);
	return NULL;
}

static struct error *find_rows(const struct layout_builder *builder, const char *name, column_rows *rows)
{
	const struct evlist *evlist = builder->evlist;
	const struct column *row;

	array__for_each(alias, field_aliases) {
		if (builder->reads_fields && text__equals(name, (*alias)[0]))
			name = (*alias)[1];
	}
	row = find_row(name, text__equals);
	if (!row) {
		TRY(trace_keys__find(evlist, name, rows));
		if (rows->nr)
			return NULL;
	}
	for (const struct column *share = memory_fields; share->name; share++) {
		if ((!row || builder->reads_fields) && text__equals(share->group, name))
			vec__push(rows, *share);
	}
	if (rows->nr)
		return check_samples(evlist, rows->at);

	row = row ?: find_row(name, text__starts_with);
	if (!row)
		return unknown_key(name);
	TRY(check_samples(evlist, row));
	if (row->needs_switches && !builder->facts.switches)
		return error__hint(error__new("cannot sort by %s without context switches", row->name),
				   "Record with --latency, and read with 'perf report'.");
	if (is_branch_key(row) && !builder->facts.branches)
		return error__hint(error__new("cannot sort by %s: it is a key of branches", row->name),
				   "Record and report with -b.");
	vec__push(rows, *row);
	branch_key__complete(&vec__last(rows));
	return NULL;
}

static void append_once(column_vec *list, struct column *column)
{
	vec__for_each(each, list) {
		if (*each == column)
			return;
	}
	vec__push(list, column);
}

static u32 layout__measure_slot(struct layout *layout, const struct measure *measure)
{
	for (u32 slot = 0; slot < layout->measures.nr; slot++) {
		if (layout->measures.at[slot] == measure)
			return slot;
	}
	vec__push(&layout->measures, measure);
	return layout->measures.nr - 1;
}

static struct column *own_copy(struct layout *layout, const struct column *row)
{
	column_vec *keys = row->kind == KEY_OF_SAMPLE ? &layout->sample_keys : &layout->frame_keys;
	struct column *column;

	vec__for_each(each, &layout->all) {
		if ((*each)->name == row->name && (*each)->is_raw == row->is_raw)
			return *each;
	}
	column = xmemdup(row, sizeof(*row));
	vec__push(&layout->all, column);
	if (row->kind == KEY_OF_SAMPLE || row->kind == KEY_OF_FRAME) {
		column->slot = keys->nr;
		vec__push(keys, column);
	} else if (row->measure) {
		column->slot = layout__measure_slot(layout, row->measure);
	}
	return column;
}

static struct error *add_columns(struct layout_builder *builder, column_vec *list, const char *text)
{
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(text, ", ", &names);
	vec__for_each(name, &names) {
		column_rows rows __cleanup(vec__exit) = {};

		TRY(find_rows(builder, *name, &rows));
		vec__for_each(row, &rows)
			append_once(list, own_copy(builder->layout, row));
	}
	return NULL;
}

static struct error *check_keys(const struct layout_builder *builder, const char *text)
{
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(text, ", ", &names);
	vec__for_each(name, &names) {
		column_rows rows __cleanup(vec__exit) = {};

		TRY(find_rows(builder, *name, &rows));
	}
	return names.nr ? NULL : error__new("it names no key");
}

/* One setting serves all recordings, and must not make any of them unreadable. */
static bool default_keys_fit(const struct layout_builder *builder, const struct hist_config *config)
{
	if (config->keys_setting)
		builder->layout->unfit_setting = setting__prefix_error(
			config->keys_setting, check_keys(builder, config->default_keys));
	return !builder->layout->unfit_setting;
}

static const char *default_keys(const struct layout_builder *builder, const struct hist_config *config)
{
	bool has_tracepoint = false;

	if (config->of_memory)
		return memory_keys__default(config, builder->evlist);
	if (config->branch_history)
		return "srcline,symbol,dso,callchain_branch_predicted,callchain_branch_abort,callchain_branch_cycles";
	if (builder->facts.branches)
		return "comm,dso_from,symbol_from,symbol_to,cycles";
	if (config->default_keys && default_keys_fit(builder, config))
		return config->default_keys;
	evlist__for_each(evsel, builder->evlist) {
		if (!evsel->format && !evsel__is_dummy(evsel))
			return "comm,dso,symbol";
		has_tracepoint |= !!evsel->format;
	}
	return has_tracepoint ? "trace" : "comm,dso,symbol";
}

/* A list that starts with a plus adds to the default. */
static bool replaces_default(const char *list)
{
	return list && list[0] != '+';
}

static const char *without_plus(const char *list)
{
	return list ? list + (list[0] == '+') : "";
}

/* By whole names: a tracepoint may have a field such as exit_latency. */
static bool names_percentage(const char *list, bool only_latency)
{
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(without_plus(list), ", ", &names);
	vec__for_each(name, &names) {
		const struct column *row = find_row(*name, text__equals);

		if (row && row->kind == MEASURE_PERCENT && (row->needs_switches || !only_latency))
			return true;
	}
	return false;
}

/* A list of keys that names any percentage chooses them all, and their positions. */
static struct error *add_default_measures(struct layout_builder *builder, const struct hist_config *config,
					  const char *sort)
{
	static const char *const lists[][2] = {
		{ "overhead", "overhead_children,overhead" },
		{ "overhead,latency", "overhead_children,latency_children,overhead,latency" },
		{ "latency,overhead", "latency_children,overhead_children,latency,overhead" },
	};
	struct layout *layout = builder->layout;

	if (names_percentage(sort, false))
		return NULL;
	layout->offers_latency = builder->facts.switches && !config->leads_with_latency &&
				 !names_percentage(config->fields, true);
	return add_columns(
		builder, &layout->sorted,
		lists[config->leads_with_latency ? 2 : builder->facts.switches][builder->facts.children]);
}

static struct error *choose_order(struct layout_builder *builder, const struct hist_config *config)
{
	column_vec *sorted = &builder->layout->sorted;
	const char *sort = without_plus(config->sort);

	if (!replaces_default(config->fields)) {
		TRY(add_default_measures(builder, config, sort));
		if (!replaces_default(config->sort))
			TRY(add_columns(builder, sorted, default_keys(builder, config)));
	} else if (config->sort && !replaces_default(config->sort)) {
		TRY(add_columns(builder, sorted, default_keys(builder, config)));
	}
	TRY(add_columns(builder, sorted, sort));
	return add_columns(builder, sorted, config->parent ? "parent" : "");
}

static struct error *choose_shown(struct layout_builder *builder, const struct hist_config *config)
{
	struct layout *layout = builder->layout;

	if (!replaces_default(config->fields)) {
		vec__for_each(column, &layout->sorted) {
			if (column__is_measure(*column))
				append_once(&layout->shown, *column);
		}
		TRY(add_columns(builder, &layout->shown,
				config->show_cpu_modes ? "overhead_sys,overhead_us" : ""));
		TRY(add_columns(builder, &layout->shown, config->show_nr_samples ? "sample" : ""));
		TRY(add_columns(builder, &layout->shown, config->show_period ? "period" : ""));
	}
	builder->reads_fields = true;
	return add_columns(builder, &layout->shown, without_plus(config->fields));
}

static void note_only_value(const struct layout *layout, const char *key, const string_vec *allowed)
{
	struct column *column = layout__find(layout, key);

	if (column && allowed->nr == 1 && !text__starts_with(allowed->at[0], "0x"))
		column->only_value = allowed->at[0];
}

static void leave_out_constants(const struct layout *layout, const struct hist_config *config, bool children)
{
	bool keeps_a_key = false;

	note_only_value(layout, "comm", &config->filter.comms);
	note_only_value(layout, "dso", &config->filter.dsos);
	if (!children) /* or else the callers need their names */
		note_only_value(layout, "symbol", &config->filter.symbols);

	vec__for_each(column, &layout->all)
		keeps_a_key |= !column__is_measure(*column) && !(*column)->only_value;
	vec__for_each(column, &layout->all)
		(*column)->is_left_out = (*column)->only_value && keeps_a_key && !config->hierarchy;
}

struct error *layout__init(struct layout *layout, const struct hist_config *config,
			   const struct evlist *evlist, struct layout_facts facts)
{
	struct layout_builder builder = { layout, evlist, facts };
	struct column *overhead;

	*layout = (struct layout){};
	TRY(choose_order(&builder, config));
	TRY(choose_shown(&builder, config));
	if (!layout->all.nr)
		return error__usage("-F names no column");

	vec__for_each(column, &layout->sorted)
		append_once(&layout->shown, *column);
	vec__for_each(column, &layout->shown)
		append_once(&layout->sorted, *column);

	overhead = layout__find(layout, "overhead");
	if (overhead && facts.children && !replaces_default(config->fields))
		overhead->header = "Self";
	leave_out_constants(layout, config, facts.children);
	if (config->leads_with_latency)
		layout->latency_slot = layout__measure_slot(layout, &latency_measure);
	return NULL;
}

void layout__exit(struct layout *layout)
{
	error__delete(layout->unfit_setting);
	vec__for_each(column, &layout->all)
		free(*column);
	vec__exit(&layout->all);
	vec__exit(&layout->shown);
	vec__exit(&layout->sorted);
	vec__exit(&layout->sample_keys);
	vec__exit(&layout->frame_keys);
	vec__exit(&layout->measures);
}

struct column *layout__find(const struct layout *layout, const char *name)
{
	vec__for_each(column, &layout->all) {
		if (!(*column)->field && text__equals((*column)->name, name))
			return *column;
	}
	return NULL;
}

bool layout__needs_switches(const struct layout *layout)
{
	vec__for_each(column, &layout->all) {
		if ((*column)->needs_switches)
			return true;
	}
	return false;
}

static void drop_latencies(column_vec *list)
{
	size_t nr_kept = 0;

	vec__for_each(column, list) {
		if (!column__is_measure(*column) || !(*column)->needs_switches)
			list->at[nr_kept++] = *column;
	}
	list->nr = nr_kept;
}

void layout__withdraw_latency(struct layout *layout)
{
	if (!layout->offers_latency)
		return;
	drop_latencies(&layout->shown);
	drop_latencies(&layout->sorted);
}
