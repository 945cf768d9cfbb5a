// SPDX-License-Identifier: GPL-2.0
#include "util/session/batch.h"

/* Merging takes records from a chunk for each ring in turn. Further back, a second reference does no harm. */
#define NR_CHUNKS_SEARCHED 4

struct batch *batch__new(void)
{
	struct batch *batch = xnew(struct batch);

	batch->items = xcalloc(BATCH_MAX_ITEMS, sizeof(*batch->items));
	vec__reserve(&batch->views, BATCH_MAX_ITEMS);
	vec__reserve(&batch->results, BATCH_MAX_ITEMS);
	return batch;
}

/* The samples of a thread share one view for as long as the thread stays the same. */
static const struct task_view *batch__keep_view(struct batch *batch, const struct task_view *view)
{
	u16 *recent = &batch->recent_views[view->serial % NR_RECENT_VIEWS];

	if (unlikely(*recent >= batch->views.nr || !task_view__equals(&batch->views.at[*recent], view))) {
		*recent = batch->views.nr;
		vec__push(&batch->views, task_view__keep(view));
	}
	return &batch->views.at[*recent];
}

static inline void batch__hold(struct batch *batch, struct chunk *chunk)
{
	for (size_t i = 1; i <= min(batch->chunks.nr, NR_CHUNKS_SEARCHED); i++) {
		if (batch->chunks.at[batch->chunks.nr - i] == chunk)
			return;
	}
	vec__push(&batch->chunks, chunk__get(chunk));
}

void batch__add(struct batch *batch, const struct batch_item *item)
{
	struct batch_item *kept = &batch->items[batch->nr_items++];

	if (unlikely(kept != item))
		*kept = *item;
	prefetch_to_write(kept, ITEMS_AHEAD * sizeof(*kept), offsetof(struct batch_item, sample.user_regs));
	batch->nr_bytes += item->rec.size;

	if (likely(item->task))
		kept->task = batch__keep_view(batch, item->task);
	batch__hold(batch, item->rec.chunk);
	if (unlikely(item->user_callchain.chunk))
		batch__hold(batch, item->user_callchain.chunk);
}

void batch__clear(struct batch *batch)
{
	vec__for_each(view, &batch->views)
		task_view__exit(view);
	vec__for_each(chunk, &batch->chunks)
		chunk__put(*chunk);
	error__delete(take(batch->error));
	vec__exit(&batch->warnings.states);

	batch->nr_items = batch->views.nr = batch->chunks.nr = batch->nr_bytes = 0;
	batch->results.nr = batch->chains.nr = batch->new_frames.nr = batch->output.len = 0;
}

void batch__delete(struct batch *batch)
{
	if (!batch)
		return;
	batch__clear(batch);
	free(batch->items);
	vec__exit(&batch->views);
	vec__exit(&batch->chunks);
	vec__exit(&batch->results);
	vec__exit(&batch->chains);
	vec__exit(&batch->new_frames);
	outbuf__exit(&batch->output);
	free(batch);
}
