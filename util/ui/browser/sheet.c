// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/sheet.h"

/* The threshold of a small entry's tree is a share of this many times the entry, not of everything. */
#define SMALL_ENTRY_FACTOR 10

static void sheet__drop_table(struct sheet *sheet)
{
	if (sheet->has_table)
		table__exit(&sheet->table);
	sheet->has_table = false;
	hierarchy__exit(&sheet->hierarchy);
	sheet->keys.nr = 0;
	vec__for_each(tree, &sheet->trees)
		call_tree__exit(tree);
	sheet->trees.nr = 0;
}

void sheet__exit(struct sheet *sheet)
{
	sheet__drop_table(sheet);
	hists__exit(&sheet->hists);
	vec__exit(&sheet->all_entries);
	vec__exit(&sheet->all_totals);
	vec__exit(&sheet->all_measure_totals);
	vec__exit(&sheet->keys);
	vec__exit(&sheet->trees);
	call_tree__exit(&sheet->builder);
	vec__exit(&sheet->names);
	outbuf__exit(&sheet->text);
	*sheet = (struct sheet){};
}

void sheet__build(struct sheet *sheet, struct profile *profile, u32 first_event, u32 nr_events)
{
	sheet__exit(sheet);
	hists__build(&sheet->hists, profile, first_event, nr_events);
	vec__for_each(entry, &sheet->hists.entries)
		vec__push(&sheet->all_entries, *entry);
	for (u32 member = 0; member < nr_events; member++) {
		vec__push(&sheet->all_totals, sheet->hists.totals[member]);
		for (u32 slot = 0; slot < sheet->hists.nr_measures; slot++)
			vec__push(&sheet->all_measure_totals,
				  *hists__measure_total(&sheet->hists, member, slot));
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

static void sheet__apply_zooms(struct sheet *sheet, const struct sheet_config *config)
{
	struct hists *hists = &sheet->hists;

	hists->entries.nr = 0;
	vec__for_each(entry, &sheet->all_entries) {
		if (zooms__keep(&config->zooms, hists, entry, &sheet->text))
			vec__push(&hists->entries, *entry);
	}

	for (u32 member = 0; member < hists->nr_events; member++) {
		bool is_relative = config->relative && config->zooms.nr;

		hists->totals[member] =
			is_relative ? total_of_entries(hists, member) : sheet->all_totals.at[member];
		for (u32 slot = 0; slot < hists->nr_measures; slot++)
			*hists__measure_total(hists, member, slot) =
				is_relative ?
					measure_of_entries(hists, member, slot) :
					sheet->all_measure_totals.at[member * hists->nr_measures + slot];
	}
}

static void sheet__drop_children_columns(struct sheet *sheet)
{
	size_t nr_kept = 0;

	vec__for_each(column, &sheet->table.columns) {
		if (!column->column->counts_callees)
			sheet->table.columns.at[nr_kept++] = *column;
	}
	sheet->table.columns.nr = nr_kept;
}

void sheet__arrange(struct sheet *sheet, const struct sheet_config *config)
{
	sheet__drop_table(sheet);
	sheet__apply_zooms(sheet, config);
	if (config->max_entries)
		sheet->hists.entries.nr = min(sheet->hists.entries.nr, config->max_entries);
	table__init(&sheet->table, &sheet->hists, &config->table);
	sheet->has_table = true;
	if (!sheet->hists.profile->children)
		sheet__drop_children_columns(sheet);
	if (!config->hierarchy)
		return;

	vec__for_each(shown, &sheet->table.columns) {
		if (!column__is_measure(shown->column))
			vec__push(&sheet->keys, shown->column);
	}
	if (sheet->keys.nr)
		hierarchy__build(&sheet->hierarchy, &sheet->hists, &sheet->keys);
}

const struct call_tree *sheet__tree(struct sheet *sheet, const struct hist_entry *entry)
{
	struct call_tree *tree = vec__slot(&sheet->trees, entry->id);
	struct hists scaled = sheet->hists;
	struct counts total = *scaled.totals;

	if (tree->nodes.nr)
		return tree;

	if (total.period / SMALL_ENTRY_FACTOR > hists__period(&scaled, entry))
		total.period = hists__period(&scaled, entry) * SMALL_ENTRY_FACTOR;
	scaled.totals = &total;
	call_tree__build(&sheet->builder, &scaled, entry);
	swap(tree->nodes, sheet->builder.nodes);
	tree->min_period = sheet->builder.min_period;
	return tree;
}

const char *sheet__cell(struct sheet *sheet, const struct hist_entry *entry, const struct column *key)
{
	struct cell cell = hists__cell(&sheet->hists, entry, key);

	sheet->text.len = 0;
	key->print(&cell, &sheet->text);
	return outbuf__str(&sheet->text);
}

const char *sheet__label(struct sheet *sheet, u32 hist_frame)
{
	sheet->text.len = 0;
	profile__print_label(sheet->hists.profile, hist_frame, &sheet->text);
	return outbuf__str(&sheet->text);
}

u64 sheet__entry_name(struct sheet *sheet, const struct hist_entry *entry)
{
	u64 *name = vec__slot(&sheet->names, entry->id);

	if (*name)
		return *name;
	vec__for_each(shown, &sheet->table.columns) {
		if (!column__is_measure(shown->column)) {
			const char *text = sheet__cell(sheet, entry, shown->column);

			*name = hash__pair(*name, hash__bytes(text, strlen(text)));
		}
	}
	return *name;
}
