/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The backlog: records that have left the rings, and wait in memory for another thread.
 *
 * A ring holds only a fraction of a second, so the thread that drains it must never do slow work, such as
 * unwinding, printing or waiting for a disk. It delivers to a backlog's `sink` instead, which copies the
 * records into chunks. They become visible to the consumer when they are posted, which happens at the end of
 * each round and whenever a chunk is full. The consumer is either a thread that the backlog starts, or one
 * that calls backlog__consume() when it has time.
 *
 * The kernel sets the whole room for a stack dump aside, and usually fills a small part. The copy leaves the
 * rest out, unless the dump is to be stored as it is.
 *
 * Delivering never blocks. A producer bounds the memory with backlog__wait(), which leaves the rings to
 * overflow, or with `drop_limit`. Either loss is counted.
 */
#pragma once

#include "lib/parallel.h"
#include "lib/prefetch.h"
#include "util/data/record.h"
#include "util/event/evlist.h"
#include "util/event/sink.h"

/* Whole records that lie side by side in a chunk. */
struct record_span {
	struct chunk *chunk;
	size_t begin, end;
};

/* Takes the first record off the span. */
static inline bool record_span__next(struct record_span *span, struct record *rec)
{
	if (span->begin == span->end)
		return false;
	*rec = record__at(span->chunk->data + span->begin);
	rec->chunk = span->chunk;
	span->begin += rec->size;

	/* Another core wrote these, and only each record's size leads to the next. */
	prefetch(rec->data, 2 * KB, 2 * CACHE_LINE_SIZE);
	return true;
}

/* Uses whichever hook the sink has. */
struct error *record_sink__deliver_span(struct record_sink *sink, struct record_span span) __must_check;

struct backlog_config {
	const struct evlist *evlist; /* the open events */
	bool trims_all_dumps;	     /* and not only those of --call-graph auto */
	size_t drop_limit;	     /* while more bytes than this wait, samples are dropped; 0 for never */
};

bool backlog_config__trims_any(const struct backlog_config *config);

typedef VEC(struct record_span) record_span_vec;

struct backlog {
	struct backlog_config config;
	struct record_sink sink;
	_Atomic size_t size;	/* of what was posted and is not yet consumed, in bytes */
	_Atomic u64 nr_dropped; /* samples; other records never are */

	/* The producer's: */
	bool has_dumps_to_trim;
	VEC(struct chunk *) pool;
	u64 last_growth;
	struct record_span filling;

	/* The consumer's: */
	struct job job;
	struct record_sink *consumer;
	u64 consumed_until; /* when the last round ended that it has had */

	pthread_mutex_t lock; /* of the rest */
	pthread_cond_t changed;
	record_span_vec queue;
	u64 posted_until;
	struct error *failure;
	bool is_stopping;
};

void backlog__init(struct backlog *backlog, const struct backlog_config *config);

/* A zeroed backlog may be passed too. */
void backlog__exit(struct backlog *backlog);

/* ---- For the producer ---- */

void backlog__post(struct backlog *backlog);

/* Posts, and waits until no more than `size` bytes are left. Returns false if the time ran out. */
bool backlog__wait(struct backlog *backlog, size_t size, int timeout_ms);

/* The error of the consumer's thread, which is told once. After it, that thread drops all records. */
struct error *backlog__failure(struct backlog *backlog) __must_check;

/* Both of these, with no time limit. After a `size` of 0, the caller may touch what the consumer uses. */
struct error *backlog__shrink_to(struct backlog *backlog, size_t size) __must_check;

/* ---- For the consumer ---- */

/* Delivers all that has been posted, on the caller's thread. After an error the rest is dropped. */
struct error *backlog__consume(struct backlog *backlog, struct record_sink *consumer) __must_check;

/* While a span is being delivered: whether more will follow it without a pause. */
static inline bool backlog__has_more_than(const struct backlog *backlog, const struct record_span *span)
{
	return backlog->size > span->end - span->begin;
}

/* Starts a thread that consumes whenever there is something. */
struct error *backlog__start(struct backlog *backlog, struct record_sink *consumer) __must_check;

/* Ends that thread, if there is one, once it has consumed what was posted. */
void backlog__stop(struct backlog *backlog);
