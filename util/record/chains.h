/* SPDX-License-Identifier: GPL-2.0 */
/* Turns stack dumps into ordinary callchains, as util/data/marks.h describes them, in bounded memory. */
#pragma once

#include "util/unwind/unwind.h"

/* Starts zeroed. */
struct chains {
	struct frames frames;
	struct unwinder *unwinder;
	u32_vec ids;
	u64_vec chain;
};

/*
 * Adds the user frames to the sample's callchain, which is then valid until the next call, and tells why
 * there are no more. The chain grows by no more than `room` bytes.
 */
struct error *chains__unwind(struct chains *chains, struct sample *sample, struct maps *maps, size_t room,
			     enum stack_end *end) __must_check;

void chains__exit(struct chains *chains);
