// SPDX-License-Identifier: GPL-2.0
#include "util/record/backlog.h"

#include "lib/clock.h"
#include "util/data/sample.h"

#define CHUNK_SIZE (512 * KB)

/* After a burst, the pool shrinks until no more than this many of its chunks are unused, and later further.
 */
#define MAX_SPARE_CHUNKS 64
#define MAX_SPARE_CHUNKS_AT_REST 2
#define REST_TIME (2 * NSEC_PER_SEC)

struct error *record_sink__deliver_span(struct record_sink *sink, struct record_span span)
{
	if (sink->deliver_span)
		return sink->deliver_span(sink, &span);
	return sink->deliver(sink, span.chunk->data + span.begin, span.end - span.begin);
}

/* ---- Producing ---- */

static void backlog__enqueue(struct backlog *backlog, struct record_span span, bool ends_round)
{
	record_span_vec *queue = &backlog->queue;

	pthread_mutex_lock(&backlog->lock);
	if (queue->nr && vec__last(queue).chunk == span.chunk && vec__last(queue).end == span.begin) {
		vec__last(queue).end = span.end;
	} else {
		chunk__get(span.chunk);
		vec__push(queue, span);
	}
	backlog->size += span.end - span.begin;
	if (ends_round)
		backlog->posted_until = clock__now();
	pthread_cond_broadcast(&backlog->changed);
	pthread_mutex_unlock(&backlog->lock);
}

static void backlog__post_filling(struct backlog *backlog, bool ends_round)
{
	struct record_span *filling = &backlog->filling;

	if (filling->begin == filling->end)
		return;
	backlog__enqueue(backlog, *filling, ends_round);
	filling->begin = filling->end;
}

void backlog__post(struct backlog *backlog)
{
	backlog__post_filling(backlog, false);
}

/* Fresh memory costs a page fault for every 4 KB, so a chunk that only the pool holds is used again. */
static struct chunk *backlog__spare_chunk(struct backlog *backlog)
{
	struct chunk *first = NULL;
	size_t limit =
		clock__now() - backlog->last_growth < REST_TIME ? MAX_SPARE_CHUNKS : MAX_SPARE_CHUNKS_AT_REST;
	size_t nr_spare = 0, nr_kept = 0;

	vec__for_each(chunk, &backlog->pool) {
		bool is_spare = !refcnt__is_shared(&(*chunk)->refcnt);

		if (is_spare && !nr_spare++)
			first = *chunk;
		if (is_spare && nr_spare > limit)
			chunk__put(*chunk);
		else
			backlog->pool.at[nr_kept++] = *chunk;
	}
	backlog->pool.nr = nr_kept;
	if (!first) {
		first = chunk__new(CHUNK_SIZE);
		vec__push(&backlog->pool, first);
		backlog->last_growth = clock__now();
	}
	return first;
}

static bool backlog__has_room(const struct backlog *backlog, size_t size)
{
	return backlog->filling.chunk && size <= CHUNK_SIZE - backlog->filling.end;
}

static u8 *backlog__append(struct backlog *backlog, size_t size)
{
	struct record_span *filling = &backlog->filling;

	if (!backlog__has_room(backlog, size)) {
		backlog__post(backlog);
		*filling = (struct record_span){ .chunk = backlog__spare_chunk(backlog) };
	}
	filling->end += size;
	return filling->chunk->data + filling->end - size;
}

static bool backlog_config__trims(const struct backlog_config *config, const struct evsel *evsel)
{
	return evsel__has_user_stack(evsel) &&
	       (config->trims_all_dumps || evsel->request.call_graph.mode == CALL_GRAPH_AUTO);
}

bool backlog_config__trims_any(const struct backlog_config *config)
{
	evlist__for_each(evsel, config->evlist) {
		if (backlog_config__trims(config, evsel))
			return true;
	}
	return false;
}

/* Some unused room is kept, which still tells that the dump did not fill all of it. */
static void backlog__append_trimmed(struct backlog *backlog, const struct record *rec,
				    const struct sample *sample)
{
	u64 room = min(ALIGN_UP(sample->user_stack.size + 1, sizeof(u64)), sample->user_stack_room);
	size_t dump_start = sample->user_stack.data - rec->data,
	       dump_end = dump_start + sample->user_stack_room;
	struct perf_event_header header = { rec->type, rec->misc,
					    rec->size - (sample->user_stack_room - room) };
	u8 *copy = backlog__append(backlog, header.size);

	memcpy(copy, rec->data, dump_start + room);
	memcpy(copy + dump_start + room, rec->data + dump_end, rec->size - dump_end);
	memcpy(copy, &header, sizeof(header));
	memcpy(copy + dump_start - sizeof(room), &room, sizeof(room));
}

static void backlog__append_record(struct backlog *backlog, const struct record *rec)
{
	struct evsel *evsel = rec->type == PERF_RECORD_SAMPLE && backlog->has_dumps_to_trim ?
				      evlist__event_of(backlog->config.evlist, rec) :
				      NULL;
	struct sample sample;

	if (evsel && backlog_config__trims(&backlog->config, evsel) &&
	    !error__discard(sample__parse(&sample, rec, evsel)) && sample.user_stack_room)
		backlog__append_trimmed(backlog, rec, &sample);
	else
		memcpy(backlog__append(backlog, rec->size), rec->data, rec->size);
}

static bool backlog__is_dropping(const struct backlog *backlog)
{
	return backlog->config.drop_limit && backlog->size > backlog->config.drop_limit;
}

static struct error *backlog__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct backlog *backlog = container_of(sink, struct backlog, sink);
	bool is_dropping = backlog__is_dropping(backlog);
	struct record rec;

	if (!size)
		return NULL;
	if (!is_dropping && !backlog->has_dumps_to_trim && backlog__has_room(backlog, size)) {
		memcpy(backlog__append(backlog, size), records, size);
	} else {
		for (size_t at = 0; at < size; at += rec.size) {
			rec = record__at((const u8 *)records + at);
			if (is_dropping && rec.type == PERF_RECORD_SAMPLE)
				backlog->nr_dropped++;
			else
				backlog__append_record(backlog, &rec);
		}
	}

	/* A capture delivers the end of a round by itself. */
	if (record__at(records).type == RECORD_FINISHED_ROUND)
		backlog__post_filling(backlog, true);
	return NULL;
}

/* What comes from another backlog is trimmed already, and needs no second copy. */
static struct error *backlog__deliver_span(struct record_sink *sink, const struct record_span *span)
{
	struct backlog *backlog = container_of(sink, struct backlog, sink);

	if (backlog__is_dropping(backlog))
		return backlog__deliver(sink, span->chunk->data + span->begin, span->end - span->begin);
	backlog__post(backlog);
	backlog__enqueue(backlog, *span, false);
	return NULL;
}

bool backlog__wait(struct backlog *backlog, size_t size, int timeout_ms)
{
	u64 due = clock__now() + timeout_ms * NSEC_PER_MSEC;
	struct timespec deadline = { due / NSEC_PER_SEC, due % NSEC_PER_SEC };

	backlog__post(backlog);
	pthread_mutex_lock(&backlog->lock);
	while (backlog->size > size && !pthread_cond_timedwait(&backlog->changed, &backlog->lock, &deadline))
		;
	pthread_mutex_unlock(&backlog->lock);
	return backlog->size <= size;
}

struct error *backlog__failure(struct backlog *backlog)
{
	struct error *err;

	pthread_mutex_lock(&backlog->lock);
	err = take(backlog->failure);
	pthread_mutex_unlock(&backlog->lock);
	return err;
}

struct error *backlog__shrink_to(struct backlog *backlog, size_t size)
{
	while (!backlog__wait(backlog, size, INT32_MAX))
		;
	return backlog__failure(backlog);
}

/* ---- Consuming ---- */

/* An error is there to be seen by the time that its span no longer counts. `*consumer` is then cleared. */
static void backlog__deliver_queue(struct backlog *backlog, struct record_sink **consumer)
{
	record_span_vec spans __cleanup(vec__exit) = {};

	pthread_mutex_lock(&backlog->lock);
	swap(spans, backlog->queue);
	backlog->consumed_until = backlog->posted_until;
	pthread_mutex_unlock(&backlog->lock);

	vec__for_each(span, &spans) {
		struct error *err = *consumer ? record_sink__deliver_span(*consumer, *span) : NULL;

		if (err)
			*consumer = NULL;
		chunk__put(span->chunk);
		pthread_mutex_lock(&backlog->lock);
		backlog->failure = error__first(backlog->failure, err);
		backlog->size -= span->end - span->begin;
		pthread_cond_broadcast(&backlog->changed);
		pthread_mutex_unlock(&backlog->lock);
	}
}

struct error *backlog__consume(struct backlog *backlog, struct record_sink *consumer)
{
	backlog__deliver_queue(backlog, &consumer);
	return backlog__failure(backlog);
}

/* Returns false once there will be no more. */
static bool backlog__wait_for_records(struct backlog *backlog)
{
	bool has_records;

	pthread_mutex_lock(&backlog->lock);
	while (!backlog->queue.nr && !backlog->is_stopping)
		pthread_cond_wait(&backlog->changed, &backlog->lock);
	has_records = backlog->queue.nr;
	pthread_mutex_unlock(&backlog->lock);
	return has_records;
}

static void backlog__run_consumer(void *context)
{
	struct backlog *backlog = context;

	while (backlog__wait_for_records(backlog))
		backlog__deliver_queue(backlog, &backlog->consumer);
}

struct error *backlog__start(struct backlog *backlog, struct record_sink *consumer)
{
	backlog->consumer = consumer;
	return job__spawn(&backlog->job, backlog__run_consumer, backlog, NULL);
}

void backlog__stop(struct backlog *backlog)
{
	if (!backlog->job.has_thread)
		return;
	pthread_mutex_lock(&backlog->lock);
	backlog->is_stopping = true;
	pthread_cond_broadcast(&backlog->changed);
	pthread_mutex_unlock(&backlog->lock);
	job__wait(&backlog->job);
}

void backlog__init(struct backlog *backlog, const struct backlog_config *config)
{
	pthread_condattr_t monotonic;

	*backlog = (struct backlog){ .config = *config,
				     .sink = { backlog__deliver, backlog__deliver_span },
				     .has_dumps_to_trim = backlog_config__trims_any(config),
				     .lock = PTHREAD_MUTEX_INITIALIZER };
	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&backlog->changed, &monotonic);
	pthread_condattr_destroy(&monotonic);
}

void backlog__exit(struct backlog *backlog)
{
	if (!backlog->config.evlist)
		return;
	backlog__stop(backlog);
	vec__for_each(span, &backlog->queue)
		chunk__put(span->chunk);
	vec__for_each(chunk, &backlog->pool)
		chunk__put(*chunk);
	vec__exit(&backlog->queue);
	vec__exit(&backlog->pool);
	error__delete(backlog->failure);
	pthread_cond_destroy(&backlog->changed);
	pthread_mutex_destroy(&backlog->lock);
}
