// SPDX-License-Identifier: GPL-2.0
#include "util/trace/backlog.h"

#include <signal.h>

#include "lib/clock.h"

#define MAX_BACKLOG (64 * MB)

/* What keeping a chunk costs beyond its bytes, so that a great many small ones count too. */
#define CHUNK_OVERHEAD 64

#define PATIENCE_NSEC (100 * NSEC_PER_MSEC)

static bool is_asked_to_stop(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
	       sigismember(&pending, SIGHUP);
}

/* A signal lifts the limit: the capture must get to see it, and has only its rings left to deliver. */
static void backlog__wait_for_room(struct backlog *backlog)
{
	while (backlog->size >= MAX_BACKLOG && !backlog->is_closed && !backlog->is_ending) {
		u64 due = clock__nsec(CLOCK_MONOTONIC) + PATIENCE_NSEC;

		pthread_cond_clockwait(&backlog->changed, &backlog->lock, CLOCK_MONOTONIC,
				       &(struct timespec){ due / NSEC_PER_SEC, due % NSEC_PER_SEC });
		backlog->is_ending = is_asked_to_stop();
	}
}

static struct error *backlog__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct backlog *backlog = container_of(sink, struct backlog, sink);
	struct chunk *chunk __cleanup(chunk__putp) = chunk__new(size);

	memcpy(chunk->data, records, size);
	backlog->nr_deliveries++;
	pthread_mutex_lock(&backlog->lock);
	backlog__wait_for_room(backlog);
	if (!backlog->is_closed) {
		backlog->size += size + CHUNK_OVERHEAD;
		vec__push(&backlog->chunks, take(chunk));
		pthread_cond_broadcast(&backlog->changed);
	}
	pthread_mutex_unlock(&backlog->lock);
	return NULL;
}

void backlog__init(struct backlog *backlog)
{
	*backlog = (struct backlog){
		.sink.deliver = backlog__deliver,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};
}

void backlog__exit(struct backlog *backlog)
{
	while (backlog->next < backlog->chunks.nr)
		chunk__put(backlog->chunks.at[backlog->next++]);
	vec__exit(&backlog->chunks);
}

struct chunk *backlog__take(struct backlog *backlog, bool waits)
{
	chunk_vec *chunks = &backlog->chunks;
	struct chunk *chunk = NULL;

	pthread_mutex_lock(&backlog->lock);
	while (waits && backlog->next == chunks->nr && !backlog->is_closed)
		pthread_cond_wait(&backlog->changed, &backlog->lock);
	if (backlog->next < chunks->nr) {
		chunk = chunks->at[backlog->next++];
		backlog->size -= chunk->size + CHUNK_OVERHEAD;
		if (backlog->next > chunks->nr / 2) {
			chunks->nr -= backlog->next;
			memmove(chunks->at, chunks->at + backlog->next, chunks->nr * sizeof(*chunks->at));
			backlog->next = 0;
		}
		pthread_cond_broadcast(&backlog->changed);
	}
	pthread_mutex_unlock(&backlog->lock);
	return chunk;
}

void backlog__close(struct backlog *backlog)
{
	pthread_mutex_lock(&backlog->lock);
	backlog->is_closed = true;
	pthread_cond_broadcast(&backlog->changed);
	pthread_mutex_unlock(&backlog->lock);
}

bool backlog__is_closed(struct backlog *backlog)
{
	bool is_closed;

	pthread_mutex_lock(&backlog->lock);
	is_closed = backlog->is_closed;
	pthread_mutex_unlock(&backlog->lock);
	return is_closed;
}
