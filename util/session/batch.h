/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A batch is a few hundred records in time order, on their way through the pipeline. The sequence stage adds
 * the items, one worker adds the results, and the commit stage empties it.
 */
#pragma once

#include "util/session/session.h"

/* Enough to be worth passing to another thread, and little enough to stay in a processor's cache. */
#define BATCH_MAX_ITEMS 512
#define BATCH_MAX_BYTES (512 * KB)

#define NR_RECENT_VIEWS 64

/* How far ahead of its work a loop asks for memory. */
#define ITEMS_AHEAD 6

/* The user part of a callchain, which came in a record of its own; or all zero. */
struct deferred_callchain {
	struct sample_words words;
	struct chunk *chunk;
};

/* A sample, or another record that is to reach the tool in its turn. */
struct batch_item {
	const struct task_view *task; /* NULL for a record that is no sample */
	struct deferred_callchain user_callchain;
	bool is_further_member; /* of a group read: the item before it has the same frames */
	struct evsel
		*sampled; /* the event that took the sample; in a group read, not always the sample's own */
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

/* What a worker has made of an item. The ids are the worker's own. */
struct item_result {
	u32 leaf;
	u32 chain_start, chain_length; /* in batch->chains */
	size_t output_end;
	enum stack_end stack_end;
};

struct batch {
	struct batch_item *items; /* room for BATCH_MAX_ITEMS */
	size_t nr_items;
	size_t nr_bytes;	      /* of the records */
	struct run_progress progress; /* when the batch was submitted */

	/* What the items point into. The views never move. */
	VEC(struct task_view) views;
	u16 recent_views[NR_RECENT_VIEWS];
	VEC(struct chunk *) chunks;

	struct worker *worker;
	VEC(struct item_result) results; /* fewer than items only if there is an error */
	struct error *error;
	u32_vec chains;
	u32 first_new_frame;	      /* the worker's id for the first of... */
	VEC(struct frame) new_frames; /* ...the frames that it first met in this batch */
	struct outbuf output;
	struct object_warnings warnings;
};

struct batch *batch__new(void) __must_check;

/* An item that is built here need not be copied. It holds what an earlier one has left. */
static inline struct batch_item *batch__next_item(struct batch *batch)
{
	return &batch->items[batch->nr_items];
}

/* Adds the item, and keeps what it points to while the reader and the machine move on. It needs a chunk. */
void batch__add(struct batch *batch, const struct batch_item *item);

static inline bool batch__is_full(const struct batch *batch)
{
	return batch->nr_items == BATCH_MAX_ITEMS || batch->nr_bytes >= BATCH_MAX_BYTES;
}

/* Sets the fields that the item and its result give. */
static inline void batch__describe(const struct batch *batch, size_t index, struct resolved_sample *resolved)
{
	const struct item_result *result = &batch->results.at[index];
	const struct batch_item *item = &batch->items[index];

	/* Another core has written the items. */
	prefetch(item, ITEMS_AHEAD * sizeof(*item), offsetof(struct batch_item, sample.raw));

	resolved->record = &item->rec;
	resolved->sample = &item->sample;
	resolved->task = item->task;
	resolved->leaf = result->leaf;
	resolved->chain = result->chain_length ? batch->chains.at + result->chain_start : NULL;
	resolved->chain_length = result->chain_length;
	resolved->stack = EMPTY_STACK;
	resolved->stack_end = result->stack_end;
}

void batch__clear(struct batch *batch);
void batch__delete(struct batch *batch);
