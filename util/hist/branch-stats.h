/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What branch records tell beyond where the branches went.
 *
 * Only taken branches are recorded, so the code from one's target to the next one's source ran straight
 * through. That stretch is a *block*, and the later record has the cycles that it took. A *site* is an
 * instruction that branched. Both go by their offsets in an object, whichever process ran them.
 */
#pragma once

#include "util/hist/tuples.h"
#include "util/session/filter.h"
#include "util/session/tool.h"

/* A longer block is the work of an interrupt or a filter, which hide the branches in between. */
#define MAX_BLOCK_SIZE (16 * KB)

struct branch_site {
	u64 nr_taken, nr_predicted, nr_mispredicted, nr_aborted;
	u64 nr_timed, cycles; /* of the blocks that end here */
};

struct branch_block {
	struct object *object;
	u64 start, end; /* the offsets of its first and its last instruction */
	u32 event;
	u64 nr_runs;
	u64 nr_timed, cycles; /* not every processor counts them */
	double sum_of_squares;
};

/* Starts zeroed. */
struct branch_stats {
	struct tuples site_keys, block_keys;
	VEC(struct branch_site) sites;
	VEC(struct branch_block) blocks;
};

void branch_stats__add(struct branch_stats *stats, const struct resolved_sample *resolved, u32 event,
		       const struct filter *filter);
void branch_stats__exit(struct branch_stats *stats);

/* All zero for an instruction that never branched. */
struct branch_site branch_stats__site(const struct branch_stats *stats, const struct object *object,
				      u64 offset);

/* " (predicted:50.0% abort:1 cycles:4)", with only what there is to tell; or nothing. */
void branch_site__print(const struct branch_site *site, struct outbuf *out);

/* Below 0 if the processor does not say. */
double branch_site__percent_predicted(const struct branch_site *site);

static inline double branch_block__mean_cycles(const struct branch_block *block)
{
	return block->nr_timed ? (double)block->cycles / (double)block->nr_timed : 0;
}

/* The stack of a sample with both ends of each of its branches between its leaf and its callers. */
u32 resolved_sample__history(const struct resolved_sample *resolved, u32_vec *scratch);
