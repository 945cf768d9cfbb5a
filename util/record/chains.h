/* SPDX-License-Identifier: GPL-2.0 */
/* Turns stack dumps into ordinary callchains, as util/data/marks.h describes them. */
#pragma once

#include "lib/prefetch.h"
#include "util/runtime/runtimes.h"
#include "util/session/tool.h"

/* Each worker has its own, which starts zeroed. */
struct chain_builder {
	u32_vec frame_ids;
	struct runtime_stack runtime;
	u64_vec chain;
	u8 gap[2 * CACHE_LINE_SIZE]; /* to the next worker's */
};

/*
 * Adds the user frames to the callchain of `sample`, a copy of the resolved one, and tells why there are no
 * more. The chain is valid until the next call, and always fits in a record in place of the dump.
 */
struct error *chain_builder__unwind(struct chain_builder *builder, struct runtimes *runtimes,
				    struct worker *worker, const struct resolved_sample *resolved,
				    struct sample *sample, enum stack_end *end) __must_check;

void chain_builder__exit(struct chain_builder *builder);
