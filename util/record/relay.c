// SPDX-License-Identifier: GPL-2.0
#include "util/record/relay.h"

#include "lib/clock.h"
#include "lib/compat.h"
#include "lib/prefetch.h"

#define CHUNK_SIZE (1 * MB)
#define PREFETCH_DISTANCE (2 * KB)

/* Past this, the rings are left to overflow, which is counted and reported. */
#define MAX_BACKLOG (256 * MB)

static struct error *relay__consume_parcel(struct relay *relay, const struct relay_parcel *parcel)
{
	for (size_t at = parcel->begin; at < parcel->end;) {
		struct record rec = record__at(parcel->chunk->data + at);

		/* Another core wrote these, and only each record's size leads to the next. */
		prefetch(rec.data, PREFETCH_DISTANCE, 2 * CACHE_LINE_SIZE);
		rec.chunk = parcel->chunk;
		at += rec.size;
		TRY(relay->consume(relay, &rec));
	}
	return NULL;
}

static bool relay__take(struct relay *relay, struct relay_parcel *parcel)
{
	bool has_parcel;

	pthread_mutex_lock(&relay->lock);
	while (!relay->queue.nr && !relay->is_closing)
		pthread_cond_wait(&relay->changed, &relay->lock);
	has_parcel = relay->queue.nr;
	if (has_parcel) {
		*parcel = relay->queue.at[0];
		memmove(relay->queue.at, relay->queue.at + 1, --relay->queue.nr * sizeof(*parcel));
	}
	pthread_mutex_unlock(&relay->lock);
	return has_parcel;
}

static void relay__run(void *context)
{
	struct relay *relay = context;
	struct relay_parcel parcel;
	bool has_failed = false;

	while (relay__take(relay, &parcel)) {
		struct error *err = has_failed ? NULL : relay__consume_parcel(relay, &parcel);

		has_failed |= !!err;
		chunk__put(parcel.chunk);
		pthread_mutex_lock(&relay->lock);
		relay->failure = error__first(relay->failure, err);
		relay->backlog -= parcel.end - parcel.begin;
		pthread_cond_broadcast(&relay->changed);
		pthread_mutex_unlock(&relay->lock);
	}
}

struct error *relay__start(struct relay *relay)
{
	pthread_mutex_init(&relay->lock, NULL);
	pthread_cond_init(&relay->changed, NULL);
	return job__spawn(&relay->job, relay__run, relay, NULL);
}

static void relay__post(struct relay *relay)
{
	struct relay_parcel *filling = &relay->filling;

	if (filling->begin == filling->end)
		return;
	chunk__get(filling->chunk);
	pthread_mutex_lock(&relay->lock);
	if (relay->queue.nr && vec__last(&relay->queue).chunk == filling->chunk) {
		vec__last(&relay->queue).end = filling->end;
		chunk__put(filling->chunk);
	} else {
		vec__push(&relay->queue, *filling);
	}
	relay->backlog += filling->end - filling->begin;
	pthread_cond_broadcast(&relay->changed);
	pthread_mutex_unlock(&relay->lock);
	filling->begin = filling->end;
}

/* Fresh memory costs a page fault for every 4 KB, so a chunk that only the pool holds is used again. */
static struct chunk *relay__spare_chunk(struct relay *relay)
{
	vec__for_each(chunk, &relay->pool) {
		if (!refcnt__is_shared(&(*chunk)->refcnt))
			return *chunk;
	}
	vec__push(&relay->pool, chunk__new(CHUNK_SIZE));
	return vec__last(&relay->pool);
}

u8 *relay__append(struct relay *relay, size_t size)
{
	struct relay_parcel *filling = &relay->filling;

	if (!filling->chunk || size > CHUNK_SIZE - filling->end) {
		relay__post(relay);
		*filling = (struct relay_parcel){ .chunk = relay__spare_chunk(relay) };
	}
	filling->end += size;
	return filling->chunk->data + filling->end - size;
}

bool relay__wait(struct relay *relay, size_t max_backlog, int timeout_ms)
{
	u64 due = clock__now() + timeout_ms * NSEC_PER_MSEC;
	struct timespec deadline = { due / NSEC_PER_SEC, due % NSEC_PER_SEC };
	bool is_short;

	relay__post(relay);
	pthread_mutex_lock(&relay->lock);
	while (relay->backlog > max_backlog &&
	       !pthread_cond_clockwait(&relay->changed, &relay->lock, CLOCK_MONOTONIC, &deadline))
		;
	is_short = relay->backlog <= max_backlog;
	pthread_mutex_unlock(&relay->lock);
	return is_short;
}

struct error *relay__failure(struct relay *relay)
{
	struct error *err;

	pthread_mutex_lock(&relay->lock);
	err = take(relay->failure);
	pthread_mutex_unlock(&relay->lock);
	return err;
}

static struct error *relay__send_and_wait(struct relay *relay, size_t max_backlog)
{
	while (!relay__wait(relay, max_backlog, INT32_MAX))
		;
	return relay__failure(relay);
}

struct error *relay__send(struct relay *relay)
{
	return relay__send_and_wait(relay, MAX_BACKLOG);
}

struct error *relay__sync(struct relay *relay)
{
	return relay__send_and_wait(relay, 0);
}

void relay__exit(struct relay *relay)
{
	if (!relay->job.has_thread)
		return;
	pthread_mutex_lock(&relay->lock);
	relay->is_closing = true;
	pthread_cond_broadcast(&relay->changed);
	pthread_mutex_unlock(&relay->lock);
	job__wait(&relay->job);

	pthread_cond_destroy(&relay->changed);
	pthread_mutex_destroy(&relay->lock);
	vec__for_each(chunk, &relay->pool)
		chunk__put(*chunk);
	vec__exit(&relay->pool);
	vec__exit(&relay->queue);
	error__delete(take(relay->failure));
}
