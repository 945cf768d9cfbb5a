/* SPDX-License-Identifier: GPL-2.0 */
/* Fields of a sample as scripts and filters expect them, which is not always 0 where they were not sampled.
 */
#pragma once

#include "util/session/tool.h"
#include "util/symbol/cache-manage.h"

#define DATA_SRC_UNKNOWN 0x1e05080021ULL /* each of its parts says "not available" */

struct sample_numbers {
	u64 id, stream_id; /* or all ones */
	u64 addr, phys_addr, transaction, data_src;
	u64 weight;
	u64 nr_instructions, nr_cycles;
	u16 ins_lat, retire_lat;
	u32 flags; /* enum branch_flag */
};

static inline struct sample_numbers sample_numbers__of(const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	u64 sampled = sample->evsel->attr.sample_type;
	union perf_sample_weight parts = { .full = sampled & PERF_SAMPLE_WEIGHT_STRUCT ? sample->weight : 0 };
	bool has_id = sample->id || (sampled & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER));

	return (struct sample_numbers){
		.id = has_id ? sample->id : UINT64_MAX,
		.stream_id = resolved->traced		     ? sample->id :
			     sampled & PERF_SAMPLE_STREAM_ID ? sample->stream_id :
							       UINT64_MAX,
		.addr = sample->addr,
		.phys_addr = sample->phys_addr,
		.transaction = sample->transaction,
		.data_src = resolved->traced || (sampled & PERF_SAMPLE_DATA_SRC) ? sample->data_src :
										   DATA_SRC_UNKNOWN,
		.weight = parts.full ? parts.var1_dw : sample->weight,
		.ins_lat = parts.var2_w,
		.retire_lat = parts.var3_w,
		.nr_instructions = resolved->traced ? resolved->traced->nr_instructions : 0,
		.nr_cycles = resolved->traced ? resolved->traced->nr_cycles : 0,
		.flags = resolved->traced ? resolved->traced->flags : 0,
	};
}

/* Where the recording has none for a file, it is that of the file which the symbols come from. */
static inline struct build_id_text object__shown_build_id(struct object *object)
{
	struct build_id id = object__is_in_kernel(object) ? object->build_id : object__identify(object);

	return build_id__text(&id);
}
