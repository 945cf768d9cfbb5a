/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs top's capture in the background, since the main thread has the screen. The records go into a backlog.
 * If the main thread falls far behind, samples are dropped there and counted.
 */
#pragma once

#include "util/record/capture.h"

/* Starts zeroed. */
struct capture_thread {
	struct capture *capture;
	struct job job;
	int stop_fd;
	struct backlog backlog;

	/* Each of these is set only after all records before it have been posted. */
	atomic_bool target_is_gone;
	atomic_bool is_over; /* by a signal, or by `failure` */
	struct error *failure;
};

/* Starts the capture, which is open, and then the thread. Call capture_thread__exit() even if this fails. */
struct error *capture_thread__start(struct capture_thread *self, struct capture *capture) __must_check;

/* Ends the thread and the capture. What the rings still held is then in the backlog. */
void capture_thread__stop(struct capture_thread *self);
void capture_thread__exit(struct capture_thread *self);
