/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread that does nothing but empty a capture's rings into a backlog, which another thread takes when
 * it has time. If that one falls far behind, samples are dropped and counted; other records never are.
 */
#pragma once

#include "lib/parallel.h"
#include "util/data/record.h"
#include "util/record/capture.h"

/* Whole records. */
struct batch {
	struct chunk *chunk;
	size_t start, end;
};

struct drained {
	VEC(struct batch) batches;
	size_t nr_bytes;
	u64 time; /* when the rings were last drained; 0 if not since the last backlog */
	u64 nr_dropped;
	bool target_is_gone;
	bool is_over; /* by a signal or an error */
	struct error *error;
};

void drained__exit(struct drained *backlog);

/* Starts zeroed. */
struct drainer {
	struct record_sink sink;
	struct capture *capture;
	struct chunk *chunk; /* that is being filled */
	size_t used;
	int realtime_priority;
	u64 nr_rounds;

	struct job job;
	int stop_fd;
	pthread_mutex_t lock; /* held only to copy records in and to take them out */
	struct drained backlog;
};

/* Starts the capture, which is open, and then the thread. Call drainer__exit() even if this fails. */
struct error *drainer__start(struct drainer *drainer, struct capture *capture, int realtime_priority)
	__must_check;

/* Ends the thread and the capture. What the rings still held is then in the backlog. */
void drainer__stop(struct drainer *drainer);
void drainer__exit(struct drainer *drainer);

/* Moves out all that has come since the last call. */
struct drained drainer__take(struct drainer *drainer);
