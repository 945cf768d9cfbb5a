// SPDX-License-Identifier: GPL-2.0
/* The resolve stage: workers, and what one does with a batch. */
#include "util/session/state.h"

/* Each new process brings new frames, which keep its mappings alive. At this many, a worker starts afresh. */
#define MAX_WORKER_FRAMES (64 * 1024)

/* Locations outlast that, with their unwind rules. But a JIT can make new ones for as long as it runs. */
#define MAX_WORKER_LOCATIONS (256 * 1024)

/* A worker unpacks this many items at a time, which then stay in its processor's nearest caches. */
#define ITEMS_AT_A_TIME MAX_UPCOMING_SAMPLES

/* How far ahead of its writing a worker asks for a batch's buffers, in bytes. */
#define CHAINS_AHEAD 256
#define OUTPUT_AHEAD (4 * KB)

struct worker *session__worker(struct session *session, unsigned int index)
{
	struct worker *worker = session->state->workers[index];

	if (likely(worker))
		return worker;
	worker = session->state->workers[index] = xnew(struct worker);
	worker->session = session;
	worker->index = index;
	worker->frames = index == DIRECT_WORKER ? &session->frames : &worker->own_frames;
	frames__init(&worker->own_frames);
	return worker;
}

unsigned int worker__index(const struct worker *worker)
{
	return worker->index;
}

static void worker__forget_frames(struct worker *worker)
{
	diagnosis__sum_up(&worker->diagnosis, &worker->own_frames, worker->session->log);
	frames__forget(&worker->own_frames);
}

/* A tool that formats the leaf keeps its texts by location. */
static void worker__keep_bounded(struct worker *worker, const struct tool *tool)
{
	if (worker->frames->frames.nr <= MAX_WORKER_FRAMES)
		return;
	worker__forget_frames(worker);
	if (worker->frames->locations.nr <= MAX_WORKER_LOCATIONS || (tool->format && !tool->ignores_leaf))
		return;
	unwinder__delete(take(worker->unwinder));
	frames__exit(worker->frames);
	frames__init(worker->frames);
}

void session__forget_workers_frames(struct session *session)
{
	array__for_each(worker, session->state->workers) {
		if (*worker)
			worker__forget_frames(*worker);
	}
}

void session__delete_workers(struct session *session)
{
	session__forget_workers_frames(session);
	array__for_each(slot, session->state->workers) {
		struct worker *worker = take(*slot);

		if (!worker)
			continue;
		diagnosis__absorb(&session->state->diagnosis, &worker->diagnosis);
		unwinder__delete(worker->unwinder);
		frames__exit(&worker->own_frames);
		vec__exit(&worker->items);
		vec__exit(&worker->session_ids);
		free(worker);
	}
}

struct error *worker__make_unwinder(struct worker *worker)
{
	const struct session *session = worker->session;

	if (likely(worker->unwinder))
		return NULL;
	return unwinder__new(session->config->unwind_style, session->arch, worker->frames,
			     &session->state->rules, &worker->unwinder);
}

struct error *worker__unwind(struct worker *worker, const struct resolved_sample *resolved, size_t max_frames,
			     struct unwind_guide *guide, u32_vec *ids, enum stack_end *end)
{
	TRY(worker__make_unwinder(worker));
	unwinder__set_guide(worker->unwinder, guide);
	*end = unwinder__walk(worker->unwinder, resolved->sample, resolved->task->maps, max_frames, ids);
	return NULL;
}

bool worker__has_inferred(const struct worker *worker)
{
	return unwinder__has_inferred(worker->unwinder);
}

static void worker__tell_upcoming(struct worker *worker, struct tool *tool, size_t nr_items)
{
	struct upcoming_samples upcoming;

	upcoming.frames = worker->frames;
	upcoming.nr = 0;
	for (const struct batch_item *item = worker->items.at; item < worker->items.at + nr_items; item++) {
		if (item->task)
			upcoming.at[upcoming.nr++] =
				(struct upcoming_sample){ item->sample.evsel, item->task,
							  batch_item__intern_leaf(item, worker->frames) };
	}
	tool->prefetch(tool, worker, &upcoming);
}

size_t worker__unpack(struct worker *worker, const struct batch *batch, size_t first)
{
	size_t nr = min(batch->items.nr - first, ITEMS_AT_A_TIME);
	struct tool *tool = worker->session->state->tool;

	vec__slot(&worker->items, nr - 1);
	for (size_t i = 0; i < nr; i++) {
		batch__unpack(batch, first + i, &worker->items.at[i]);
		if (!tool->ignores_leaf)
			frames__expect(worker->frames, worker->items.at[i].sample.ip);
	}
	if (tool->prefetch && !tool->wants_stacks && !tool->ignores_leaf)
		worker__tell_upcoming(worker, tool, nr);
	return nr;
}

/* Much of a worker's time would go on waiting for memory: its tables, the callchains and the stack dumps. */
static void worker__look_ahead(struct worker *worker, const struct batch_item *item, size_t nr_left)
{
	if (nr_left > 2 && item[2].task && item[2].sample.callchain.nr)
		prefetch(item[2].sample.callchain.data, 0,
			 min(item[2].sample.callchain.nr, 32) * sizeof(u64));
	if (nr_left > 2 && worker->unwinder && item[1].task && item[2].task)
		unwinder__expect(worker->unwinder, &item[1].sample, &item[2].sample);
}

/* Makes the results of the unpacked items, which are the next `nr` of the batch. */
static struct error *worker__intern_items(struct worker *worker, struct batch *batch, size_t nr)
{
	bool wants_stacks = worker->session->state->tool->wants_stacks;
	struct resolved_sample resolved = { .frames = worker->frames };

	batch__expect_write(batch->results.at, batch->results.nr * sizeof(*batch->results.at),
			    2 * nr * sizeof(*batch->results.at));
	for (size_t i = 0; i < nr; i++, batch->results.nr++) {
		struct item_result *result = &batch->results.at[batch->results.nr];
		const struct batch_item *item = &worker->items.at[i];

		if (wants_stacks)
			worker__look_ahead(worker, item, nr - i);
		if (unlikely(!item->task)) {
			*result = (struct item_result){};
		} else if (unlikely(item->is_further_member) && batch->results.nr) {
			*result = result[-1];
		} else {
			TRY(worker__resolve(worker, item, &batch->chains, &resolved));
			batch__expect_write(batch->chains.at, batch->chains.nr * sizeof(u32) + CHAINS_AHEAD,
					    resolved.chain_length * sizeof(u32));
			*result =
				(struct item_result){ resolved.leaf, batch->chains.nr - resolved.chain_length,
						      resolved.chain_length, resolved.stack_end,
						      resolved.is_inferred };
		}
	}
	return NULL;
}

/* For the unpacked items, as far as they have results. */
static struct error *worker__format_items(struct worker *worker, struct batch *batch)
{
	struct tool *tool = worker->session->state->tool;
	bool counts_here = tool->wants_symbols && !tool__needs_session_ids(tool);
	struct resolved_sample resolved = { .frames = worker->frames };

	for (const struct batch_item *item = worker->items.at; batch->nr_resolved < batch->results.nr;
	     item++) {
		/* Such a tool unwinds by itself. */
		if (!tool->wants_stacks && worker->unwinder)
			worker__look_ahead(worker, item, batch->results.nr - batch->nr_resolved);
		if (likely(item->task)) {
			size_t start = batch->output.len;

			batch__describe(batch, batch->nr_resolved, item, &resolved);
			TRY(tool->format(tool, worker, &resolved, &batch->output));
			batch__expect_write(batch->output.data, start + OUTPUT_AHEAD,
					    batch->output.len - start);
			if (counts_here && !item->is_further_member)
				diagnosis__count_for(&worker->diagnosis, tool, item, &resolved);
		}
		if (unlikely(batch->output.len > UINT32_MAX))
			return error__new("a few samples take more than 4 GB to print");
		batch->results.at[batch->nr_resolved++].output_end = batch->output.len;
	}
	return NULL;
}

/* Stacks come before their formatting, so that the objects that they hit load side by side. */
static struct error *worker__resolve_items(struct worker *worker, struct batch *batch)
{
	vec__reserve(&batch->results, batch->items.nr);

	while (batch->nr_resolved < batch->items.nr) {
		struct error *err = worker__intern_items(worker, batch,
							 worker__unpack(worker, batch, batch->nr_resolved));

		if (worker->session->state->tool->format)
			err = error__first(worker__format_items(worker, batch), err);
		else
			batch->nr_resolved = batch->results.nr;
		TRY(err);
	}
	return NULL;
}

void worker__resolve_batch(struct worker *worker, struct batch *batch)
{
	const struct tool *tool = worker->session->state->tool;
	struct frames *frames = worker->frames;

	object_warnings__hold(&batch->warnings);
	worker__keep_bounded(worker, tool);
	frames->prefetch = tool->wants_symbols ? PREFETCH_OBJECT : PREFETCH_NOTHING;
	frames->prefetch_detail = tool->detail;

	batch->worker = worker;
	batch->first_new_frame = frames->frames.nr;
	batch->error = worker__resolve_items(worker, batch);
	for (size_t id = batch->first_new_frame; tool__needs_session_ids(tool) && id < frames->frames.nr;
	     id++)
		vec__push(&batch->new_frames, frames->frames.at[id]);
	object_warnings__hold(NULL);
}
