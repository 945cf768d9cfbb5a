// SPDX-License-Identifier: GPL-2.0
/* A run of a tool over a session: its beginning and end, the read loop, and the wiring of the pipeline. */
#include "util/session/state.h"

#define RECORDS_PER_PROGRESS 256

/* Progress travels with the batches, so one is sent this often even if the filters have left it empty. */
#define RECORDS_PER_EMPTY_BATCH 8192

static struct session *pipeline__session(struct pipeline *pipeline)
{
	return container_of(pipeline, struct session_state, pipeline)->session;
}

struct run_progress session__progress(const struct session *session)
{
	return (struct run_progress){ session->reader ? reader__progress(session->reader) : 0,
				      session->stats.nr_by_type[PERF_RECORD_SAMPLE] };
}

static struct error *session__show_progress(struct session *session, struct run_progress progress)
{
	struct run_watcher *watcher = session->state->watcher;

	if (watcher)
		return watcher->watch(watcher, progress);
	if (session->reader && session->reader->size)
		log__progress(session->log, "reading", progress.nr_bytes, session->reader->size);
	return NULL;
}

static void resolve_slot(struct pipeline *pipeline, unsigned int slot, unsigned int thread)
{
	struct session *session = pipeline__session(pipeline);

	if (tool__needs_workers(session->state->tool))
		worker__resolve_batch(session__worker(session, thread), session->state->batches[slot]);
}

static struct error *commit_slot(struct pipeline *pipeline, unsigned int slot)
{
	struct session *session = pipeline__session(pipeline);
	struct batch *batch = session->state->batches[slot];
	struct error *err = session__commit_batch(session, batch);

	batch__clear(batch);
	return err ?: session__show_progress(session, batch->progress);
}

struct error *session__open_batch(struct session *session)
{
	struct session_state *state = session->state;
	struct batch **batch = &state->batches[pipeline__slot(&state->pipeline)];

	/* After a failure, the slot may never have been emptied. */
	if (!pipeline__is_running(&state->pipeline))
		return &error__finished;
	if (!*batch) {
		*batch = xnew(struct batch);
		(*batch)->evlist = session->evlist;
		(*batch)->max_items = state->tool->format ? BATCH_MIN_ITEMS : BATCH_MAX_ITEMS;
	}
	state->open_batch = *batch;
	return NULL;
}

struct error *session__submit(struct session *session)
{
	struct batch *batch = take(session->state->open_batch);

	if (!batch)
		return NULL;
	batch->progress = session__progress(session);
	return pipeline__submit(&session->state->pipeline) ? NULL : &error__finished;
}

struct error *session__drain(struct session *session)
{
	TRY(session__submit(session));
	return pipeline__drain(&session->state->pipeline) ? NULL : &error__finished;
}

/* For the reader and the objects, which cannot pass a failure on. The next submit meets it again. */
static void drain_before_change(void *session)
{
	error__delete(session__drain(session));
}

/* Returns the error of the commit that failed, if one did. */
static struct error *session__stop_run(struct session *session)
{
	struct session_state *state = session->state;
	struct error *err;

	if (!state->tool)
		return NULL;
	err = pipeline__stop(&state->pipeline);
	state->tool = NULL;
	state->open_batch = NULL;
	state->reader.before_change = NULL;
	error__delete(session__flush_deferred(session));

	array__for_each(batch, state->batches)
		batch__delete(take(*batch));
	vec__exit(&state->direct_chain);
	outbuf__exit(&state->direct_output);
	session__delete_workers(session);
	objects__unshare(session->machine->objects);
	return err;
}

void session__stop(struct session *session)
{
	if (session)
		error__delete(session__stop_run(session));
}

/* What was passed on before an error still reaches the tool, whose own error then comes first. */
static struct error *session__stop_if(struct session *session, struct error *err)
{
	if (likely(!err))
		return NULL;
	drain_before_change(session);
	return error__first(session__stop_run(session), err);
}

struct error *session__begin(struct session *session, struct tool *tool)
{
	struct session_state *state = session->state;

	session__stop(session);
	if (tool->begin)
		TRY(tool->begin(tool, session));
	if (session->config->stitches_lbr) {
		TRY(evlist__check_lbr_stitching(session->evlist));
		tool->may_lag = false;
	}

	state->session = session;
	state->tool = tool;
	state->reader.before_change = drain_before_change;
	state->reader.context = session;
	objects__share(session->machine->objects, drain_before_change, session);
	pipeline__init(&state->pipeline, resolve_slot, commit_slot);
	session->frames.prefetch = tool->resolves_all  ? PREFETCH_LOOKUP :
				   tool->wants_symbols ? PREFETCH_OBJECT :
							 PREFETCH_NOTHING;
	session->frames.prefetch_detail = tool->detail;
	return NULL;
}

struct error *session__feed(struct session *session, const struct record *rec)
{
	if (unlikely(!session->state->tool))
		return error__new("a record came outside a run");
	return session__stop_if(session, session__sequence(session, rec));
}

struct error *session__sync(struct session *session)
{
	return session->state->tool ? session__stop_if(session, session__drain(session)) : NULL;
}

struct error *session__flush(struct session *session)
{
	if (session->state->tool)
		TRY(session__stop_if(session, session__release_all(session)));
	return session__sync(session);
}

struct error *session__end(struct session *session)
{
	struct tool *tool = session->state->tool;

	TRY(session__flush(session));
	session__stop(session);
	return tool && tool->end ? tool->end(tool, session) : NULL;
}

static struct error *session__note_progress(struct session *session)
{
	struct session_state *state = session->state;

	if (state->tool->may_lag && session->stats.nr_records % RECORDS_PER_EMPTY_BATCH == 0) {
		if (!state->open_batch)
			TRY(session__open_batch(session));
		TRY(session__submit(session));
	}
	return pipeline__produces_apart(&state->pipeline) ?
		       NULL :
		       session__show_progress(session, session__progress(session));
}

static struct error *session__read(struct session *session)
{
	struct session_state *state = session->state;
	const atomic_bool never = false, *has_enough = state->watcher ? &state->watcher->has_enough : &never;
	bool may_block = !session->reader->size;
	const struct record *rec;

	while (!atomic_load_explicit(has_enough, memory_order_relaxed) &&
	       (rec = reader__next(session->reader))) {
		TRY(session__sequence(session, rec));
		if (unlikely(state->tool->after_raw))
			TRY(state->tool->after_raw(state->tool, rec));

		/* A live pipe may be silent for long after a round, so nothing is left waiting in a batch. */
		if (unlikely(may_block) && rec->type == USER_RECORD_FINISHED_ROUND) {
			TRY(session__drain(session));
			TRY(session__show_progress(session, session__progress(session)));
		}
		if (unlikely(session->stats.nr_records % RECORDS_PER_PROGRESS == 0))
			TRY(session__note_progress(session));
	}
	TRY(session__release_all(session));
	return session__submit(session);
}

static void read_on_own_thread(struct pipeline *pipeline)
{
	struct session *session = pipeline__session(pipeline);

	session->state->reading_error = session__read(session);
}

/* A pipe can bring new events and a hardware trace at any time, and those reach the tool directly. */
static bool session__can_read_ahead(struct session *session)
{
	u8 *trace_info __free = NULL;

	if (!session->state->tool->may_lag || session->reader->is_pipe)
		return false;
	trace_info = auxtrace__peek_info(session->reader);
	return !trace_info;
}

struct error *session__run_watched(struct session *session, struct tool *tool, struct run_watcher *watcher)
{
	struct session_state *state = session->state;
	struct error *err;

	TRY(session__begin(session, tool));
	state->watcher = watcher;
	if (!session__can_read_ahead(session)) {
		err = session__stop_if(session, session__read(session));
	} else {
		err = pipeline__run(&state->pipeline, read_on_own_thread) ? NULL : session__stop_run(session);
		err = error__first(err, session__stop_if(session, take(state->reading_error)));
	}
	state->watcher = NULL;
	TRY(err);

	TRY(session__end(session));
	if (tool->resolves_all)
		log__progress(session->log, "looking up symbols", 0, 0);
	return NULL;
}

struct error *session__run(struct session *session, struct tool *tool)
{
	return session__run_watched(session, tool, NULL);
}
