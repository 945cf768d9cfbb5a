/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Independent work on other cores. Results must not depend on the number of threads, which is that
 * of the usable CPUs, or $PERF_THREADS. Where a thread cannot start, its work runs on the caller's.
 */
#pragma once

#include <pthread.h>

#include "lib/error.h"

#define PARALLEL_MAX_THREADS 16

unsigned int parallel__nr_threads(void);

/* Calls work(context, i) once for each i below nr, lowest first, and returns when all are done. */
void parallel__for(size_t nr, void (*work)(void *context, size_t i), void *context);

/*
 * One function that runs in the background. Every thread of the program is a job. It blocks the signals that
 * its starter blocks, and also all those that come from outside. A zeroed job has nothing to wait for.
 */
struct job {
	void (*work)(void *context);
	void *context;
	const char *name;
	pthread_t thread;
	bool has_thread;
};

/* With only one thread allowed, the work is put off until job__wait(). The job must not move. */
void job__start(struct job *job, void (*work)(void *context), void *context);

struct job_options {
	size_t stack_size; /* 0 for the default */
	const char *name;  /* the thread's comm, or NULL for that of its starter */
};

/*
 * For work that has to run beside the caller: it gets a thread whatever $PERF_THREADS says, or else it never
 * runs. `options` may be NULL.
 */
struct error *job__spawn(struct job *job, void (*work)(void *context), void *context,
			 const struct job_options *options) __must_check;

void job__wait(struct job *job);

/* For a lock that is held for microseconds: it spins for a moment before it sleeps. */
void mutex__lock_briefly(pthread_mutex_t *mutex);
