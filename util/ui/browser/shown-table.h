/* SPDX-License-Identifier: GPL-2.0 */
/* The table that the browser shows: its entries after zooming, its columns, and the call trees opened so far.
 */
#pragma once

#include "util/hist/call-tree.h"
#include "util/hist/hierarchy.h"
#include "util/ui/browser/zoom.h"
#include "util/ui/table.h"

/* A zeroed one is empty. */
struct shown_table {
	struct hists hists; /* its entries and totals are those after zooming */
	VEC(struct hist_entry) all_entries;
	VEC(struct counts) all_totals;
	u64_vec all_measure_totals;

	bool has_table;
	struct table table;
	struct hierarchy hierarchy; /* without nodes if the table is flat */
	column_vec keys;	    /* its levels */

	VEC(struct call_tree) trees; /* by entry */
	struct call_tree builder;
	u64_vec names; /* by entry: see shown_table__entry_name() */
	struct outbuf text;
};

struct shown_table_config {
	struct table_config table;
	zoom_vec zooms;
	u32 max_entries; /* 0 for no limit */
	bool relative;	 /* percentages are of what the zooms leave */
	bool hierarchy;
};

/* Call shown_table__arrange() next. */
void shown_table__build(struct shown_table *shown, struct profile *profile, u32 first_event, u32 nr_events);

/* The configuration must outlive the table. */
void shown_table__arrange(struct shown_table *shown, const struct shown_table_config *config);
void shown_table__exit(struct shown_table *shown);

/* Builds it on first use. The pointer lasts until the next call. */
const struct call_tree *shown_table__tree(struct shown_table *shown, const struct hist_entry *entry);

/* The text of a key, valid until the next call. */
const char *shown_table__cell(struct shown_table *shown, const struct hist_entry *entry,
			      const struct column *key);
const char *shown_table__label(struct shown_table *shown, u32 hist_frame);

/* A hash of the entry's keys as text, which is the same in the next table. */
u64 shown_table__entry_name(struct shown_table *shown, const struct hist_entry *entry);
