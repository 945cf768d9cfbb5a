/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The LBR keeps only the innermost calls, in a ring of registers, and a sample tells which register is the
 * top. If the oldest call of a sample is in the same register as it was in the thread's sample before, its
 * callers are taken to be the same too. That is a guess, since the function may have been called again from
 * elsewhere.
 */
#pragma once

#include "lib/intmap.h"
#include "util/data/sample.h"

/* Starts zeroed. */
struct lbr_stitcher {
	struct intmap threads; /* the calls of each one's last sample, by tid */
	u32 ring_size;	       /* as far as the samples have shown it */
};

/*
 * Takes samples in time order. The result has the sample's calls and then the older ones, until the next
 * call.
 */
struct sample_branches lbr_stitcher__extend(struct lbr_stitcher *stitcher, const struct sample *sample);
void lbr_stitcher__exit(struct lbr_stitcher *stitcher);

struct error *evlist__check_lbr_stitching(const struct evlist *evlist) __must_check;
