/* SPDX-License-Identifier: GPL-2.0 */
/* The rows that a shown has, given what the user has opened. */
#pragma once

#include "lib/intmap.h"
#include "util/ui/browser/shown-table.h"

enum row_kind {
	ROW_ENTRY,
	ROW_GROUP,  /* of a hierarchy */
	ROW_BRANCH, /* of a call tree */
	ROW_CHAIN,  /* a whole one, in the flat and folded styles */
	ROW_FRAME,  /* goes on from the row above, with the same weight */
};

struct outline_row {
	u64 key; /* a hash of the names that lead to it, so it outlasts the table */
	const struct hist_entry *entry;
	u32 node; /* in the entry's call tree; of a group, its level */
	u32 depth;
	u8 kind;
	bool can_open, is_open;
};

/* A zeroed outline has everything closed. */
struct outline {
	VEC(struct outline_row) rows;
	struct intmap folds; /* by key */
	u32 nr_changes;
	struct fold {
		u32 when; /* the latest change that reaches a row decides */
		bool is_open;
	} everything;
};

void outline__build(struct outline *outline, struct shown_table *shown);
void outline__exit(struct outline *outline);

/* These take effect at the next build. */
void outline__fold(struct outline *outline, const struct outline_row *row, bool open, bool with_all_below);
void outline__fold_all(struct outline *outline, bool open);

/* The row that this one is indented under, or itself. */
size_t outline__parent(const struct outline *outline, size_t index);
