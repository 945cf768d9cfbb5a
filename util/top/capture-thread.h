/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs top's capture in the background, since the main thread has the screen. The records go into a backlog.
 * If the main thread falls far behind, samples are dropped there and counted.
 *
 * A runtime's frames have to be read at once, which the main thread cannot promise. So for --call-graph auto
 * the records first pass through a rewriter, as they do in a recorder, with a backlog and a thread of its
 * own.
 */
#pragma once

#include "util/top/live-waits.h"

/* Starts zeroed. */
struct capture_thread {
	struct capture *capture;
	struct job job;
	int stop_fd;
	struct backlog backlog;

	struct rewriter *rewriter; /* or NULL */
	struct backlog raw;	   /* what it has yet to take */
	struct record_sink raw_sink;
	struct live_waits waits;

	/* Each of these is set only after all records before it have been posted. */
	atomic_bool target_is_gone;
	atomic_bool is_over; /* by a signal, or by `failure` */
	struct error *failure;
};

/* The capture is open. Call capture_thread__exit() even if this fails. */
struct error *capture_thread__init(struct capture_thread *self, struct capture *capture,
				   const struct build_id_cache *cache) __must_check;

/* The events, as they describe the records in the backlog. */
struct evlist *capture_thread__evlist(const struct capture_thread *self);

/* Starts the capture, and then the thread. */
struct error *capture_thread__start(struct capture_thread *self) __must_check;

/* Ends the thread and the capture. What the rings still held is then in the backlog. */
void capture_thread__stop(struct capture_thread *self);
void capture_thread__exit(struct capture_thread *self);
