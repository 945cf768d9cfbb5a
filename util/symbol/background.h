/* SPDX-License-Identifier: GPL-2.0 */
/* A queue of work that is worth doing early, but that nobody waits for: whoever needs a result makes it. */
#pragma once

#include "lib/parallel.h"
#include "lib/vec.h"

#define BACKGROUND_MAX_THREADS 8

struct background_task {
	void (*work)(void *context);
	void *context;
};

struct background {
	pthread_mutex_t lock;
	pthread_cond_t wake;
	VEC(struct background_task) queue;
	size_t nr_taken;
	struct job threads[BACKGROUND_MAX_THREADS];
	unsigned int nr_threads, max_threads, nr_idle;
};

void background__init(struct background *background);

/* The work may never run. With only one thread allowed, it never does. */
void background__add(struct background *background, void (*work)(void *context), void *context);

/* Waits for the work that has started, and drops the rest, and whatever is added later. */
void background__stop(struct background *background);
