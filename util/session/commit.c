// SPDX-License-Identifier: GPL-2.0
/*
 * The commit stage: gives frames and stacks the session's ids, and calls the filters and the tool in order.
 */
#include "util/session/filter.h"
#include "util/session/state.h"

/* A sample without a name may be in any symbol, and a broken stack may have lost any object. */
void diagnosis__count_for(struct diagnosis *diagnosis, const struct tool *tool, const struct batch_item *item,
			  const struct resolved_sample *resolved)
{
	const struct filter *hidden = tool->hidden;
	const struct sample *sample = resolved->sample;
	struct sample as_sampled;

	if (hidden && filter__hides_thread(hidden, resolved->task->comm, sample->pid, sample->tid))
		return;
	if (!hidden || !filter__hides_object(hidden, frames__frame(resolved->frames, resolved->leaf)))
		diagnosis__count_leaf(diagnosis, resolved->leaf);
	diagnosis->nr_doubts[DOUBT_INFERRED_CALLER] += resolved->is_inferred;
	if (resolved->chain_length)
		diagnosis__count_stack(diagnosis, resolved->frames, resolved->chain, resolved->chain_length,
				       batch_item__as_sampled(item, &as_sampled), resolved->stack_end);
}

/* For a sample that has the session's frames. Returns whether the tool is to get it. */
static inline bool session__admit(struct session *session, const struct batch_item *item,
				  struct resolved_sample *resolved)
{
	const struct tool *tool = session->state->tool;

	if (resolved->chain_length && tool__needs_session_ids(tool))
		resolved->stack =
			frames__intern_stack(resolved->frames, resolved->chain, resolved->chain_length);
	if (tool->wants_symbols && !item->is_further_member)
		diagnosis__count_for(&session->state->diagnosis, tool, item, resolved);
	for (struct sample_filter *filter = tool->filters; filter; filter = filter->next) {
		if (filter->drops(filter, resolved))
			return false;
	}
	return true;
}

static struct error *tool__take_record(struct tool *tool, const struct batch_item *item)
{
	return tool->record(tool, &item->rec, item->sample.evsel ? &item->sample : NULL);
}

/* When nobody is reading any more, there is no point in going on. */
static struct error *tool__check_output(const struct tool *tool)
{
	return unlikely(tool->out->write_errno) ? outbuf__flush(tool->out) : NULL;
}

/* For the worker that has the session's frames. */
static inline struct error *worker__deliver(struct worker *worker, const struct batch_item *item,
					    const struct traced *traced)
{
	struct session_state *state = worker->session->state;
	struct outbuf *output = &state->direct_output;
	struct tool *tool = state->tool;
	struct resolved_sample resolved;

	if (unlikely(!item->task))
		return tool__take_record(tool, item);

	resolved.frames = worker->frames;
	resolved.traced = traced;
	resolved.formatted = (struct sample_bytes){};
	state->direct_chain.nr = 0;
	TRY(worker__resolve(worker, item, &state->direct_chain, &resolved));
	if (!session__admit(worker->session, item, &resolved))
		return NULL;
	if (!tool->sample)
		return tool->format(tool, worker, &resolved, tool->out) ?: tool__check_output(tool);
	if (tool->format) {
		output->len = 0;
		TRY(tool->format(tool, worker, &resolved, output));
		resolved.formatted = (struct sample_bytes){ (const u8 *)output->data, output->len };
	}
	return tool->sample(tool, &resolved);
}

struct error *session__deliver_directly(struct session *session, const struct batch_item *item)
{
	return worker__deliver(session__worker(session, DIRECT_WORKER), item, session->state->traces.traced);
}

/* Batches come in order, so the session meets the frames in the order in which one thread would. */
static void session__translate(struct session *session, struct batch *batch)
{
	u32_vec *ids = &batch->worker->session_ids;

	/* The worker may have started afresh. NO_FRAME is the same in every table. */
	*vec__slot(ids, NO_FRAME) = NO_FRAME;
	ids->nr = batch->first_new_frame;
	vec__for_each(frame, &batch->new_frames)
		vec__push(ids, frames__intern_mapped(&session->frames, *frame));

	vec__for_each(result, &batch->results)
		result->leaf = ids->at[result->leaf];
	vec__for_each(id, &batch->chains)
		*id = ids->at[*id];
}

/* The bytes of samples that follow one another are written as one piece, which starts at *unwritten. */
static struct error *batch__write_up_to(const struct batch *batch, size_t *unwritten, size_t end,
					const struct tool *tool)
{
	if (tool->sample || end <= *unwritten)
		return NULL;
	outbuf__write_large(tool->out, batch->output.data + *unwritten, end - *unwritten);
	*unwritten = end;
	return tool__check_output(tool);
}

/* Where the bytes of an item start, which is where those of the one before it end. */
static size_t batch__output_start(const struct batch *batch, size_t index)
{
	return index && batch->output.len ? batch->results.at[index - 1].output_end : 0;
}

static struct error *session__commit_items(struct session *session, struct batch *batch)
{
	struct tool *tool = session->state->tool;
	struct resolved_sample resolved = { .frames = &session->frames };
	bool has_hooks = tool->sample || tool->filters;
	struct batch_item item = {};
	size_t unwritten = 0;

	for (size_t i = 0; i < batch->nr_resolved; i++) {
		size_t start;

		if (!has_hooks && likely(batch->items.at[i].view))
			continue;
		start = batch__output_start(batch, i);
		batch__unpack(batch, i, &item);
		if (unlikely(!item.task)) {
			TRY(batch__write_up_to(batch, &unwritten, start, tool));
			TRY(tool__take_record(tool, &item));
			continue;
		}

		batch__describe(batch, i, &item, &resolved);
		if (!session__admit(session, &item, &resolved)) {
			TRY(batch__write_up_to(batch, &unwritten, start, tool));
			unwritten = batch__output_start(batch, i + 1);
		} else if (tool->sample) {
			if (tool->format && batch->output.data)
				resolved.formatted =
					(struct sample_bytes){ (const u8 *)batch->output.data + start,
							       batch__output_start(batch, i + 1) - start };
			TRY(tool->sample(tool, &resolved));
		}
	}
	return batch__write_up_to(batch, &unwritten, batch__output_start(batch, batch->nr_resolved), tool);
}

static struct error *session__deliver_batch(struct session *session, const struct batch *batch)
{
	struct worker *worker = session__worker(session, DIRECT_WORKER);

	for (size_t first = 0, nr; first < batch->items.nr; first += nr) {
		nr = worker__unpack(worker, batch, first);
		for (size_t i = 0; i < nr; i++)
			TRY(worker__deliver(worker, &worker->items.at[i], NULL));
	}
	return NULL;
}

struct error *session__commit_batch(struct session *session, struct batch *batch)
{
	if (!tool__needs_workers(session->state->tool))
		return session__deliver_batch(session, batch);

	object_warnings__log(&batch->warnings);
	if (tool__needs_session_ids(session->state->tool))
		session__translate(session, batch);
	TRY(session__commit_items(session, batch));
	return take(batch->error);
}
