// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/shown-table.h"

/* The threshold of a small entry's tree is a share of this many times the entry, not of everything. */
#define SMALL_ENTRY_FACTOR 10

static void shown_table__drop_table(struct shown_table *shown)
{
	if (shown->has_table)
		table__exit(&shown->table);
	shown->has_table = false;
	hierarchy__exit(&shown->hierarchy);
	shown->keys.nr = 0;
	vec__for_each(tree, &shown->trees)
		call_tree__exit(tree);
	shown->trees.nr = 0;
}

void shown_table__exit(struct shown_table *shown)
{
	shown_table__drop_table(shown);
	hists__exit(&shown->hists);
	vec__exit(&shown->all_entries);
	vec__exit(&shown->all_totals);
	vec__exit(&shown->all_measure_totals);
	vec__exit(&shown->keys);
	vec__exit(&shown->trees);
	call_tree__exit(&shown->builder);
	vec__exit(&shown->names);
	outbuf__exit(&shown->text);
	*shown = (struct shown_table){};
}

void shown_table__build(struct shown_table *shown, struct profile *profile, u32 first_event, u32 nr_events)
{
	shown_table__exit(shown);
	hists__build(&shown->hists, profile, first_event, nr_events);
	vec__for_each(entry, &shown->hists.entries)
		vec__push(&shown->all_entries, *entry);
	for (u32 member = 0; member < nr_events; member++) {
		vec__push(&shown->all_totals, shown->hists.totals[member]);
		for (u32 slot = 0; slot < shown->hists.nr_measures; slot++)
			vec__push(&shown->all_measure_totals,
				  *hists__measure_total(&shown->hists, member, slot));
	}
}

/* An entry's callees may have been zoomed away, and yet they count in it. */
static struct counts total_of_entries(const struct hists *hists, u32 member)
{
	struct counts kept = {};
	u64 heaviest = 0;

	vec__for_each(entry, &hists->entries) {
		counts__add(&kept, hists__stats(hists, entry)[member].self);
		heaviest = max(heaviest, hists__stats(hists, entry)[member].children);
	}
	return (struct counts){ max(kept.period, heaviest), kept.nr_samples };
}

static u64 measure_of_entries(const struct hists *hists, u32 member, u32 slot)
{
	u64 kept = 0, heaviest = 0;

	vec__for_each(entry, &hists->entries) {
		kept += hists__sums(hists, entry, member, slot)->self;
		heaviest = max(heaviest, hists__sums(hists, entry, member, slot)->children);
	}
	return max(kept, heaviest);
}

static void shown_table__apply_zooms(struct shown_table *shown, const struct shown_table_config *config)
{
	struct hists *hists = &shown->hists;

	hists->entries.nr = 0;
	vec__for_each(entry, &shown->all_entries) {
		if (zooms__keep(&config->zooms, hists, entry, &shown->text))
			vec__push(&hists->entries, *entry);
	}

	for (u32 member = 0; member < hists->nr_events; member++) {
		bool is_relative = config->relative && config->zooms.nr;

		hists->totals[member] =
			is_relative ? total_of_entries(hists, member) : shown->all_totals.at[member];
		for (u32 slot = 0; slot < hists->nr_measures; slot++)
			*hists__measure_total(hists, member, slot) =
				is_relative ?
					measure_of_entries(hists, member, slot) :
					shown->all_measure_totals.at[member * hists->nr_measures + slot];
	}
}

static void shown_table__drop_children_columns(struct shown_table *shown)
{
	size_t nr_kept = 0;

	vec__for_each(column, &shown->table.columns) {
		if (!column->column->counts_callees)
			shown->table.columns.at[nr_kept++] = *column;
	}
	shown->table.columns.nr = nr_kept;
}

void shown_table__arrange(struct shown_table *shown, const struct shown_table_config *config)
{
	shown_table__drop_table(shown);
	shown_table__apply_zooms(shown, config);
	if (config->max_entries)
		shown->hists.entries.nr = min(shown->hists.entries.nr, config->max_entries);
	table__init(&shown->table, &shown->hists, &config->table);
	shown->has_table = true;
	if (!shown->hists.profile->children)
		shown_table__drop_children_columns(shown);
	if (!config->hierarchy)
		return;

	vec__for_each(column, &shown->table.columns) {
		if (!column__is_measure(column->column))
			vec__push(&shown->keys, column->column);
	}
	if (shown->keys.nr)
		hierarchy__build(&shown->hierarchy, &shown->hists, &shown->keys);
}

const struct call_tree *shown_table__tree(struct shown_table *shown, const struct hist_entry *entry)
{
	struct call_tree *tree = vec__slot(&shown->trees, entry->id);
	struct hists scaled = shown->hists;
	struct counts total = *scaled.totals;

	if (tree->nodes.nr)
		return tree;

	if (total.period / SMALL_ENTRY_FACTOR > hists__period(&scaled, entry))
		total.period = hists__period(&scaled, entry) * SMALL_ENTRY_FACTOR;
	scaled.totals = &total;
	call_tree__build(&shown->builder, &scaled, entry);
	swap(tree->nodes, shown->builder.nodes);
	tree->min_period = shown->builder.min_period;
	return tree;
}

const char *shown_table__cell(struct shown_table *shown, const struct hist_entry *entry,
			      const struct column *key)
{
	struct cell cell = hists__cell(&shown->hists, entry, key);

	shown->text.len = 0;
	key->print(&cell, &shown->text);
	return outbuf__str(&shown->text);
}

const char *shown_table__label(struct shown_table *shown, u32 hist_frame)
{
	shown->text.len = 0;
	profile__print_label(shown->hists.profile, hist_frame, &shown->text);
	return outbuf__str(&shown->text);
}

u64 shown_table__entry_name(struct shown_table *shown, const struct hist_entry *entry)
{
	u64 *name = vec__slot(&shown->names, entry->id);

	if (*name)
		return *name;
	vec__for_each(column, &shown->table.columns) {
		if (!column__is_measure(column->column)) {
			const char *text = shown_table__cell(shown, entry, column->column);

			*name = hash__pair(*name, hash__bytes(text, strlen(text)));
		}
	}
	return *name;
}
