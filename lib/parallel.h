/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Independent work on other cores. Results must not depend on the number of threads, which is that
 * of the usable CPUs, or $PERF_THREADS. Where a thread cannot start, its work runs on the caller's.
 */
#pragma once

#include <pthread.h>

#include "lib/compiler.h"

#define PARALLEL_MAX_THREADS 16

unsigned int parallel__nr_threads(void);

/* Calls work(context, i) once for each i below nr, lowest first, and returns when all are done. */
void parallel__for(size_t nr, void (*work)(void *context, size_t i), void *context);

/* One function that runs in the background. A zeroed job has nothing to wait for. */
struct job {
	void (*work)(void *context);
	void *context;
	pthread_t thread;
	bool has_thread;
};

/* With only one thread allowed, the work is put off until job__wait(). The job must not move. */
void job__start(struct job *job, void (*work)(void *context), void *context);
void job__wait(struct job *job);
