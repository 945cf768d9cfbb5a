// SPDX-License-Identifier: GPL-2.0
#include "util/session/batch.h"

/* Merging takes records from a chunk for each ring in turn. Further back, a second reference does no harm. */
#define NR_CHUNKS_SEARCHED 4

/*
 * A record may lie in another core's cache, and take as long to come as dozens of small ones take to parse.
 */
#define SMALL_RECORD_SIZE 256
#define SMALL_RECORDS_AHEAD 40
#define LARGE_RECORDS_AHEAD 8

/* The samples of a thread share one view for as long as the thread stays the same. */
static u16 batch__keep_view(struct batch *batch, const struct task_view *view)
{
	u16 *recent = &batch->recent_views[view->serial % NR_RECENT_VIEWS];

	if (unlikely(*recent >= batch->views.nr || !task_view__equals(&batch->views.at[*recent], view))) {
		*recent = batch->views.nr;
		vec__push(&batch->views, task_view__keep(view));
	}
	return *recent + 1;
}

static inline void batch__hold(struct batch *batch, struct chunk *chunk)
{
	for (size_t i = 1; i <= min(batch->chunks.nr, NR_CHUNKS_SEARCHED); i++) {
		if (batch->chunks.at[batch->chunks.nr - i] == chunk)
			return;
	}
	vec__push(&batch->chunks, chunk__get(chunk));
}

static u16 batch__keep_extras(struct batch *batch, const struct batch_item *item)
{
	if (item->user_callchain.chunk)
		batch__hold(batch, item->user_callchain.chunk);
	vec__push(&batch->extras, (struct item_extras){
					  .user_callchain = item->user_callchain.words,
					  .payload_size = item->rec.payload_size,
					  .member = item->is_member ? item->sample.evsel : NULL,
					  .id = item->sample.id,
					  .period = item->sample.period,
					  .time = item->sample.time,
					  .is_further_member = item->is_further_member,
				  });
	return batch->extras.nr;
}

void batch__add(struct batch *batch, const struct batch_item *item)
{
	bool has_extras = item->user_callchain.chunk || item->rec.payload_size || item->is_member;
	struct packed_item *packed;

	vec__reserve(&batch->items, 1);
	packed = &batch->items.at[batch->items.nr++];
	batch__expect_write(packed, SMALL_RECORDS_AHEAD * sizeof(*packed), 1);
	packed->data = item->rec.data;
	packed->offset = item->rec.offset;
	packed->event = item->sampled ? item->sampled->index + 1 : 0;
	packed->view = likely(item->task) ? batch__keep_view(batch, item->task) : 0;
	packed->extras = unlikely(has_extras) ? batch__keep_extras(batch, item) : 0;
	batch__hold(batch, item->rec.chunk);
	batch->nr_bytes += item->rec.size;
}

static void batch_item__add_extras(struct batch_item *item, const struct item_extras *extras)
{
	item->user_callchain.words = extras->user_callchain;
	item->rec.payload_size = extras->payload_size;
	item->is_further_member = extras->is_further_member;
	if (extras->member) {
		item->sample.evsel = extras->member;
		item->sample.id = extras->id;
		item->sample.period = extras->period;
		item->sample.time = extras->time;
	}
}

void batch__unpack(const struct batch *batch, size_t index, struct batch_item *item)
{
	const struct packed_item *packed = &batch->items.at[index];
	size_t ahead;

	record__point_at(&item->rec, packed->data);
	ahead = item->rec.size <= SMALL_RECORD_SIZE ? SMALL_RECORDS_AHEAD : LARGE_RECORDS_AHEAD;
	prefetch(packed, 3 * ahead * sizeof(*packed), 1);
	if (index + ahead < batch->items.nr)
		record__prefetch_like(&item->rec, packed[ahead].data);

	item->rec.offset = packed->offset;
	item->task = packed->view ? &batch->views.at[packed->view - 1] : NULL;
	item->user_callchain.words = (struct sample_words){};
	item->is_further_member = false;
	item->sample.evsel = item->sampled =
		packed->event ? evlist__at(batch->evlist, packed->event - 1) : NULL;

	/* The sequence stage has parsed it before, so this cannot fail. */
	if (likely(item->sampled))
		error__delete(sample__parse_over(&item->sample, &item->rec, item->sampled));
	if (unlikely(packed->extras))
		batch_item__add_extras(item, &batch->extras.at[packed->extras - 1]);
}

/* It grows by steps, since the few items that it had may not be typical. */
static void batch__fit_to_output(struct batch *batch)
{
	u64 nr_fitting = batch->output.len ? (u64)batch->items.nr * BATCH_OUTPUT_BYTES / batch->output.len :
					     UINT64_MAX;

	batch->max_items = max(min(nr_fitting, min(4 * batch->max_items, BATCH_MAX_ITEMS)), BATCH_MIN_ITEMS);
}

void batch__clear(struct batch *batch)
{
	batch__fit_to_output(batch);
	vec__for_each(view, &batch->views)
		task_view__exit(view);
	vec__for_each(chunk, &batch->chunks)
		chunk__put(*chunk);
	error__delete(take(batch->error));
	vec__exit(&batch->warnings.states);

	batch->items.nr = batch->extras.nr = batch->views.nr = batch->chunks.nr = batch->nr_bytes = 0;
	batch->results.nr = batch->nr_resolved = batch->chains.nr = batch->new_frames.nr = batch->output.len =
		0;
}

void batch__delete(struct batch *batch)
{
	if (!batch)
		return;
	batch__clear(batch);
	vec__exit(&batch->items);
	vec__exit(&batch->extras);
	vec__exit(&batch->views);
	vec__exit(&batch->chunks);
	vec__exit(&batch->results);
	vec__exit(&batch->chains);
	vec__exit(&batch->new_frames);
	outbuf__exit(&batch->output);
	free(batch);
}
