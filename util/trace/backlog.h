/* SPDX-License-Identifier: GPL-2.0 */
/* Carries records from the thread that drains the rings to the one that formats them. */
#pragma once

#include <pthread.h>

#include "lib/vec.h"
#include "util/data/chunk.h"
#include "util/event/sink.h"

typedef VEC(struct chunk *) chunk_vec;

struct backlog {
	struct record_sink sink; /* waits while the backlog is full, which leaves the rings to overflow */
	u64 nr_deliveries;	 /* only for the thread that delivers */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	chunk_vec chunks;
	size_t next; /* the index of the oldest */
	size_t size;
	bool is_closed, is_ending;
};

void backlog__init(struct backlog *backlog);
void backlog__exit(struct backlog *backlog);

/* The oldest chunk of whole records. NULL if there is none: with `waits`, only once the backlog is closed. */
struct chunk *backlog__take(struct backlog *backlog, bool waits) __must_check;

/* Either side may close it. Later records are dropped. */
void backlog__close(struct backlog *backlog);
bool backlog__is_closed(struct backlog *backlog);
