/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Drainers: threads that empty a capture's rings in parallel.
 *
 * Each has the rings of some CPUs, and copies them into a backlog of its own whenever they fill, whatever the
 * capture's thread is doing. For each round, that thread asks all drainers for one more pass over their
 * rings, waits for them, and delivers their backlogs without another copy. So a round still holds all that
 * any ring had when it began, and the sink is still called from one thread.
 *
 * The rings that no drainer has stay with the capture's thread. A zeroed set has no drainers.
 */
#pragma once

#include "util/event/rings.h"
#include "util/record/backlog.h"
#include "util/record/drainer-layout.h"

struct drainers_config {
	const struct drainer_layout *layout;
	struct backlog_config backlog;
	int realtime_priority; /* 0 for none */
};

struct drainer;

struct drainers {
	VEC(struct drainer *) all;
	struct rings *rings;
	int realtime_priority;
	int news_fd; /* readable once a drainer has made a pass that was not asked for */

	pthread_mutex_t lock; /* of the rest */
	pthread_cond_t all_passed;
	size_t nr_asked; /* and not yet done with their pass */
	struct error *failure;
	bool is_stopping;
};

/* Starts a thread for each member of the layout that has a ring. Call drainers__exit() even if this fails. */
struct error *drainers__start(struct drainers *drainers, const struct drainers_config *config,
			      struct rings *rings, struct log *log) __must_check;
void drainers__exit(struct drainers *drainers);

/* Readable when it is time for a round. */
struct pollfd drainers__pollfd(const struct drainers *drainers);

/* Delivers all that the drainers' rings have got until now. Adds the bytes to `*drained`. */
struct error *drainers__collect(struct drainers *drainers, struct record_sink *sink, u64 *drained)
	__must_check;
