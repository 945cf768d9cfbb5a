/* SPDX-License-Identifier: GPL-2.0 */
/* Carries records to a thread of their own, so that slow work on them does not keep us from the rings. */
#pragma once

#include "lib/parallel.h"
#include "lib/vec.h"
#include "util/data/record.h"

struct relay_parcel {
	struct chunk *chunk;
	size_t begin, end;
};

/* Embed it, set `consume`, and leave the rest zero. */
struct relay {
	/* Runs on the relay's thread. It may hold the record's chunk. After an error, records are dropped. */
	struct error *(*consume)(struct relay *relay, const struct record *rec);

	/* The sender's. */
	VEC(struct chunk *) pool;
	struct relay_parcel filling;
	struct job job;

	pthread_mutex_t lock; /* of the rest */
	pthread_cond_t changed;
	VEC(struct relay_parcel) queue;
	size_t backlog; /* in bytes, with what is being consumed */
	struct error *failure;
	bool is_closing;
};

struct error *relay__start(struct relay *relay) __must_check;

/* Room for one record, which the caller fills at once. */
u8 *relay__append(struct relay *relay, size_t size);

/* Sends what was appended, and waits while the backlog is too long. The consumer's error is told once. */
struct error *relay__send(struct relay *relay) __must_check;

/* The same, but waits for all of it. Until the next send, the caller may touch what the consumer uses. */
struct error *relay__sync(struct relay *relay) __must_check;

/* The two halves of sending, for a caller that cannot wait for ever. False if the time ran out. */
bool relay__wait(struct relay *relay, size_t max_backlog, int timeout_ms);
struct error *relay__failure(struct relay *relay) __must_check;

void relay__exit(struct relay *relay);
