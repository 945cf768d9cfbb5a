/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Says why stacks end early and samples have no name. Samples are only counted, by frame; the causes
 * are worked out at the end, once for each frame. A zeroed diagnosis is empty.
 */
#pragma once

#include "lib/log.h"
#include "util/unwind/unwind.h"

struct frame_counts {
	u32 as_leaf;
	u32 as_last[NR_STACK_ENDS]; /* as the outermost user frame that lies in a mapping */
	u32 as_last_of_few;	    /* of those STACK_AS_RECORDED, with at most one frame within it */
	u32 as_last_before_gap; /* apart from those of STACK_DUMP_TOO_SHORT: a larger dump would not help */
};

struct diagnosis {
	VEC(struct frame_counts) frames;
	u64 nr_samples, nr_stacks;
	u64 nr_blind_waits; /* for which the kernel gave no registers */
};

static inline void diagnosis__count_leaf(struct diagnosis *diagnosis, u32 leaf)
{
	vec__slot(&diagnosis->frames, leaf)->as_leaf++;
	diagnosis->nr_samples++;
}

/* `ids` lists the innermost frame first. */
void diagnosis__count_stack(struct diagnosis *diagnosis, const struct frames *frames, const u32_vec *ids,
			    const struct sample *sample, enum stack_end end);

/* One warning for each cause that affects a notable share. `knows_kernel`: the recording maps it. */
void diagnosis__tell(const struct diagnosis *diagnosis, struct frames *frames, bool knows_kernel,
		     struct log *log);

void diagnosis__exit(struct diagnosis *diagnosis);
