/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A batch is a few hundred records in time order, on their way through the pipeline. The sequence stage adds
 * the items, one worker adds the results, and the commit stage empties it.
 *
 * A parsed sample is hundreds of bytes, and moving those from one core to another costs several times as much
 * as parsing the record again. So a batch holds its items packed, and each stage unpacks them for itself.
 */
#pragma once

#include "util/session/session.h"

/* Enough to be worth passing to another thread, and little enough to stay in a processor's cache. */
#define BATCH_MAX_ITEMS 1024
#define BATCH_MAX_BYTES (512 * KB)

/*
 * A deep stack of C++ functions prints as many kilobytes. So for a tool that formats, a batch starts with few
 * items, and then takes as many as are likely to give this much output.
 */
#define BATCH_MIN_ITEMS 32
#define BATCH_OUTPUT_BYTES (512 * KB)

#define NR_RECENT_VIEWS 64

/* The user part of a callchain, which came in a record of its own; or all zero. */
struct deferred_callchain {
	struct sample_words words;
	struct chunk *chunk;
};

/* A sample, or another record that is to reach the tool in its turn. */
struct batch_item {
	const struct task_view *task; /* NULL for a record that is no sample */
	struct deferred_callchain user_callchain;
	bool is_member; /* of a group read, or a part of a wait: with its own event, id, period and time */
	bool is_further_member; /* the item before it is another member, and has the same frames */
	struct evsel *sampled;	/* the event that took the sample, which a group's member need not be */
	struct record rec;
	struct sample sample; /* for another record its sample id, or with no evsel if it has none */
};

/* The sample with the event that took it, whose settings tell how to read its stack. It may lie in `room`. */
static inline const struct sample *batch_item__as_sampled(const struct batch_item *item, struct sample *room)
{
	if (likely(item->sampled == item->sample.evsel))
		return &item->sample;
	*room = item->sample;
	room->evsel = item->sampled;
	return room;
}

static inline u32 batch_item__intern_leaf(const struct batch_item *item, struct frames *frames)
{
	const struct sample *sample = &item->sample;

	return frames__intern(frames, task_view__maps_for(item->task, sample->cpumode), sample->ip,
			      sample->cpumode, FRAME_EXACT);
}

/* What only a few items have. */
struct item_extras {
	struct sample_words user_callchain;
	size_t payload_size;
	struct evsel *member; /* of a group read, with its id, period and time; or NULL */
	u64 id, period, time;
	bool is_further_member;
};

/* The indices count from 1, and 0 stands for none. */
struct packed_item {
	const u8 *data;
	u64 offset;
	u32 event;
	u16 view, extras;
};

/* What a worker has made of an item. The ids are the worker's own. */
struct item_result {
	u32 leaf;
	u32 chain_start; /* in batch->chains */
	u32 chain_length : 27;
	u32 stack_end : 4;
	u32 is_inferred : 1;
	u32 output_end;
};

struct batch {
	const struct evlist *evlist;
	VEC(struct packed_item) items;
	VEC(struct item_extras) extras;
	size_t max_items;
	size_t nr_bytes;	      /* of the records */
	struct run_progress progress; /* when the batch was submitted */

	/* What the items refer to. */
	VEC(struct task_view) views;
	u16 recent_views[NR_RECENT_VIEWS];
	VEC(struct chunk *) chunks;

	struct worker *worker;
	VEC(struct item_result) results;
	size_t nr_resolved; /* fewer than the items only if there is an error */
	struct error *error;
	u32_vec chains;
	u32 first_new_frame;	      /* the worker's id for the first of... */
	VEC(struct frame) new_frames; /* ...the frames that it first met in this batch */
	struct outbuf output;
	struct object_warnings warnings;
	CACHE_LINE_GAP(gap);
};

/*
 * Says that `len` bytes of a batch's buffer will be written soon. Another core has read them last, and must
 * first give them up; a processor waits for that one cache line at a time, unless it is asked early.
 */
static inline void batch__expect_write(const void *base, size_t offset, size_t len)
{
	for (size_t line = 0; line < len; line += CACHE_LINE_SIZE) {
		const char *byte = (const char *)((uintptr_t)base + offset + line);

#ifdef __x86_64__
		/* Without -mprfchw, the builtin asks only to read. */
		__asm__("prefetchw (%0)" : : "r"(byte));
#else
		__builtin_prefetch(byte, 1);
#endif
	}
}

/* Adds the item, and keeps what it points to while the reader and the machine move on. It needs a chunk. */
void batch__add(struct batch *batch, const struct batch_item *item);

static inline bool batch__is_full(const struct batch *batch)
{
	return batch->items.nr >= batch->max_items || batch->nr_bytes >= BATCH_MAX_BYTES;
}

/* `item` is zeroed, or has been filled by this function. Its record then has no chunk. */
void batch__unpack(const struct batch *batch, size_t index, struct batch_item *item);

/* Sets the fields that an item and its result give. */
static inline void batch__describe(const struct batch *batch, size_t index, const struct batch_item *item,
				   struct resolved_sample *resolved)
{
	const struct item_result *result = &batch->results.at[index];

	resolved->record = &item->rec;
	resolved->sample = &item->sample;
	resolved->task = item->task;
	resolved->leaf = result->leaf;
	resolved->chain = result->chain_length ? batch->chains.at + result->chain_start : NULL;
	resolved->chain_length = result->chain_length;
	resolved->stack = EMPTY_STACK;
	resolved->stack_end = result->stack_end;
	resolved->is_inferred = result->is_inferred;
}

/* Empties the batch, and chooses how many items it takes next time. */
void batch__clear(struct batch *batch);
void batch__delete(struct batch *batch);
