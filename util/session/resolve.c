// SPDX-License-Identifier: GPL-2.0
/* The resolve stage: workers, and what one does with a batch. */
#include "util/session/state.h"

/* Each new process brings new frames, which keep its mappings alive. At this many, a worker starts afresh. */
#define MAX_WORKER_FRAMES (64 * 1024)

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
		vec__exit(&worker->session_ids);
		free(worker);
	}
}

struct error *worker__make_unwinder(struct worker *worker)
{
	const struct session *session = worker->session;

	if (likely(worker->unwinder))
		return NULL;
	return unwinder__new(session->config->unwind_style, session->arch, worker->frames, &worker->unwinder);
}

struct error *worker__unwind(struct worker *worker, const struct resolved_sample *resolved, size_t max_frames,
			     u32_vec *ids, enum stack_end *end)
{
	TRY(worker__make_unwinder(worker));
	*end = unwinder__walk(worker->unwinder, resolved->sample, resolved->task->maps, max_frames, ids);
	return NULL;
}

struct error *worker__resolve(struct worker *worker, const struct batch_item *item, u32_vec *chains,
			      struct resolved_sample *resolved)
{
	const struct tool *tool = worker->session->state->tool;

	*resolved = (struct resolved_sample){
		.record = &item->rec, .sample = &item->sample, .task = item->task, .frames = worker->frames
	};
	if (!tool->ignores_leaf)
		resolved->leaf = resolved_sample__intern_leaf(resolved);
	return tool->wants_stacks ? worker__gather_chain(worker, item, chains, resolved) : NULL;
}

static struct error *worker__intern_batch(struct worker *worker, struct batch *batch)
{
	vec__reserve(&batch->results, batch->items.nr);
	vec__for_each(item, &batch->items) {
		struct item_result *result = &batch->results.at[batch->results.nr];
		struct resolved_sample resolved;

		if (unlikely(item->is_further_member) && batch->results.nr) {
			*result = result[-1];
		} else if (likely(item->task)) {
			TRY(worker__resolve(worker, item, &batch->chains, &resolved));
			*result = (struct item_result){
				.leaf = resolved.leaf,
				.chain_start = batch->chains.nr - resolved.chain_length,
				.chain_length = resolved.chain_length,
				.nr_frames = worker->frames->frames.nr,
				.stack_end = resolved.stack_end,
			};
		} else {
			*result = (struct item_result){};
		}
		batch->results.nr++;
	}
	return NULL;
}

static void batch__note_new_frames(struct batch *batch, const struct frames *frames)
{
	for (size_t id = batch->first_new_frame; id < frames->frames.nr; id++)
		vec__push(&batch->new_frames, frames->frames.at[id]);
}

static struct error *worker__format_batch(struct worker *worker, struct batch *batch)
{
	struct tool *tool = worker->session->state->tool;
	bool counts_here = tool->wants_symbols && !tool__needs_session_ids(tool);

	for (size_t i = 0; i < batch->results.nr; i++) {
		struct resolved_sample resolved = batch__sample(batch, i, worker->frames);
		struct error *err =
			resolved.task ? tool->format(tool, worker, &resolved, &batch->output) : NULL;

		if (unlikely(err)) {
			batch->results.nr = i;
			return err;
		}
		if (counts_here && resolved.task && !batch->items.at[i].is_further_member)
			diagnosis__count_for(&worker->diagnosis, tool, &batch->items.at[i], &resolved);
		batch->results.at[i].output_end = batch->output.len;
	}
	return NULL;
}

/* All the stacks come before any formatting, so that the objects that they hit load side by side. */
void worker__resolve_batch(struct worker *worker, struct batch *batch)
{
	const struct tool *tool = worker->session->state->tool;
	struct frames *frames = worker->frames;

	object_warnings__hold(&batch->warnings);
	if (frames->frames.nr > MAX_WORKER_FRAMES)
		worker__forget_frames(worker);
	frames->prefetch = tool->wants_symbols ? PREFETCH_OBJECT : PREFETCH_NOTHING;
	frames->prefetch_detail = tool->detail;

	batch->worker = worker;
	batch->first_new_frame = frames->frames.nr;
	batch->error = worker__intern_batch(worker, batch);
	if (tool->format)
		batch->error = error__first(worker__format_batch(worker, batch), batch->error);
	if (tool__needs_session_ids(tool))
		batch__note_new_frames(batch, frames);
	object_warnings__hold(NULL);
}
