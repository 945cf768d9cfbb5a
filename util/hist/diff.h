/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The profiles of several recordings, side by side. Entries match if their keys read the same, so neither
 * addresses nor build ids matter. Only text and counts are kept: each recording can be closed before the
 * next.
 */
#pragma once

#include "util/hist/diff-method.h"
#include "util/hist/hists.h"

struct diff_key {
	const char *name, *header;
	int width;
	bool is_ragged, aligns_right;
};

struct diff_total {
	bool has_event;
	struct counts counts;
};

/* One event of the baseline. A row is an id in `rows`. */
struct diff_table {
	const char *event;
	const char *plain_name; /* without the kind of core, if those were merged */
	u32 type;
	u64 config;
	bool is_clock, counts_time;

	VEC(struct diff_key) keys;
	struct tuples rows;	   /* the ids of the texts that their keys match by */
	VEC(const char *) labels;  /* by row, then by key */
	VEC(struct counts) counts; /* by row, then by file */
	struct diff_total *totals; /* by file */
	u32_vec order;		   /* the rows to show, after diff__sort() */
};

/* Set the first group of members, and leave the rest zero. File 0 is the baseline. */
struct diff {
	struct diff_method method;
	u32 nr_files;
	const char *event; /* the only one to compare, as evlist__choose() takes it; or NULL */
	bool counts_zeros; /* an event that was recorded is compared even where it has no samples */

	u32 nr_added;
	VEC(struct diff_table) tables;
	struct strpool texts;
};

/* Takes the next file's profile. It warns of events that only some files have, and fails if none is common.
 */
struct error *diff__add(struct diff *diff, struct profile *profile, const char *path, struct log *log)
	__must_check;

/*
 * By how `file` compares with the baseline; for 0, by the baseline's own shares. It leaves out the rows whose
 * share is below the limit in every file.
 */
void diff__sort(struct diff *diff, u32 file, bool baseline_only, double percent_limit);

/* Warns where shares are compared, and the totals differ so much that an unchanged entry would seem changed.
 */
void diff__warn_of_totals(const struct diff *diff, char *const *paths, struct log *log);

void diff__exit(struct diff *diff);

static inline const char *diff_table__text(const struct diff_table *table, u32 row, u32 key)
{
	return table->labels.at[(size_t)row * table->keys.nr + key];
}

static inline struct diff_side diff__side(const struct diff *diff, const struct diff_table *table, u32 row,
					  u32 file)
{
	return (struct diff_side){ table->counts.at[(size_t)row * diff->nr_files + file],
				   table->totals[file].counts };
}
