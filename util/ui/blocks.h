/* SPDX-License-Identifier: GPL-2.0 */
/* The cycles of blocks (util/hist/branch-stats.h) as text: `report --total-cycles`, and `diff -c cycles`. */
#pragma once

#include "lib/strpool.h"
#include "util/ui/table.h"

/* Fails unless the profile has a block whose cycles were counted. */
struct error *profile__check_blocks(const struct profile *profile, const char *path) __must_check;

/* The blocks of a table's events, the costliest first. */
void blocks__print(const struct table *table, struct outbuf *out);

/* Blocks are matched by their object's name, their function's, and their offsets in that. Starts zeroed. */
struct block_diff {
	u32 nr_files;
	const char *event;
	struct strpool names;
	struct tuples keys;
	VEC(struct compared_block) blocks;
	VEC(struct block_cycles) cycles; /* by file, and then by block of the baseline */
};

/* The first is the baseline. The profile counts samples, and keeps branch statistics. */
struct error *block_diff__add(struct block_diff *diff, struct profile *profile, const char *path)
	__must_check;
void block_diff__print(struct block_diff *diff, bool quiet, struct outbuf *out);
void block_diff__exit(struct block_diff *diff);
