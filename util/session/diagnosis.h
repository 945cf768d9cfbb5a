/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Says why stacks end early and samples have no name. Samples are only counted, by frame; the causes
 * are worked out at the end, once for each frame. A zeroed diagnosis is empty.
 */
#pragma once

#include "lib/log.h"
#include "util/unwind/unwind.h"

struct frame_counts {
	u32 as_last[NR_STACK_ENDS]; /* as the outermost user frame that lies in a mapping */
	u32 as_last_of_few;	    /* of those STACK_AS_RECORDED, with at most one frame within it */
	u32 as_last_before_gap; /* apart from those of STACK_DUMP_TOO_SHORT: a larger dump would not help */
};

/* What a stack can be marked for, wherever it ends. */
enum doubt { DOUBT_UNREAD, DOUBT_GUESSED_FRAME, DOUBT_GUESSED_LINE, DOUBT_INFERRED_CALLER, NR_DOUBTS };

struct finding;

struct diagnosis {
	u32_vec leaves;			    /* the samples of each frame */
	VEC(struct frame_counts) frames[2]; /* the second for stacks whose pc is older than their dump */
	struct finding *findings;	    /* by cause, of the frames that have been summed up; or NULL */
	u64 nr_samples, nr_stacks;
	u64 nr_blind_waits; /* for which the kernel gave no registers */
	u64 nr_doubts[NR_DOUBTS];
};

static inline void diagnosis__count_leaf(struct diagnosis *diagnosis, u32 leaf)
{
	++*vec__slot(&diagnosis->leaves, leaf);
	diagnosis->nr_samples++;
}

/* `ids` lists the innermost frame first. */
void diagnosis__count_stack(struct diagnosis *diagnosis, const struct frames *frames, const u32 *ids,
			    size_t nr, const struct sample *sample, enum stack_end end);

/* Works out the causes for the frames counted so far, whose ids may then be given to others. */
void diagnosis__sum_up(struct diagnosis *diagnosis, struct frames *frames, const struct log *log);

/* Adds a part that has been summed up, and frees it. */
void diagnosis__absorb(struct diagnosis *diagnosis, struct diagnosis *part);

/* One warning for each cause that affects a notable share. `knows_kernel`: the recording maps it. */
void diagnosis__tell(struct diagnosis *diagnosis, struct frames *frames, bool knows_kernel, struct log *log);

void diagnosis__exit(struct diagnosis *diagnosis);
