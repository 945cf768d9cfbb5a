/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work that is done on many threads, and finished in order.
 *
 * A *producer* fills batches, one after another. Any thread may then *work* on a batch, and the thread that
 * owns the pipeline *commits* the batches in the order in which they were filled. The batches are the user's:
 * it keeps an array of `nr_slots` of them, and the pipeline only says whose turn each is.
 *
 * No thread waits while there is work: a producer that has no free slot, and an owner that has nothing to
 * commit, both work on batches. Other threads are started only when batches pile up. With one CPU there is
 * one slot, and the three steps run in turn on the owner's thread.
 *
 *	pipeline__init(&pipeline, work, commit);
 *	while (fill(&batches[pipeline__slot(&pipeline)]) && pipeline__submit(&pipeline))
 *		continue;
 *	pipeline__drain(&pipeline);
 *	return pipeline__stop(&pipeline);
 */
#pragma once

#include "lib/error.h"
#include "lib/parallel.h"

#define PIPELINE_SLOTS_PER_THREAD 4
#define PIPELINE_MAX_SLOTS (PIPELINE_SLOTS_PER_THREAD * PARALLEL_MAX_THREADS)

struct pipeline;

/* Each `thread`, which is below PARALLEL_MAX_THREADS, gets its batches one at a time, in rising order. */
typedef void pipeline_work_fn(struct pipeline *pipeline, unsigned int slot, unsigned int thread);

/* After an error, no more batches are committed. */
typedef struct error *pipeline_commit_fn(struct pipeline *pipeline, unsigned int slot);

struct pipeline_thread {
	struct pipeline *pipeline;
	struct job job;
	pthread_cond_t wake;
	bool is_waiting;
};

struct pipeline {
	pipeline_work_fn *work;
	pipeline_commit_fn *commit;
	unsigned int nr_slots;

	/* The rest is the pipeline's own. */
	void (*produce)(struct pipeline *pipeline);
	unsigned int producer; /* its thread */
	unsigned int nr_threads, max_threads;
	u64 nr_submitted, nr_claimed, nr_committed;
	bool is_worked[PIPELINE_MAX_SLOTS];
	bool is_produced, is_over;
	struct error *failure;
	pthread_mutex_t lock;
	struct pipeline_thread threads[PARALLEL_MAX_THREADS]; /* the first is the owner */
};

/* The calling thread becomes the owner, and the producer too. The pipeline must not move. */
void pipeline__init(struct pipeline *pipeline, pipeline_work_fn *work, pipeline_commit_fn *commit);

/* The slot that the producer may fill now. */
static inline unsigned int pipeline__slot(const struct pipeline *pipeline)
{
	return pipeline->nr_submitted % pipeline->nr_slots;
}

/* For the producer: whether it runs on another thread than the owner's. */
static inline bool pipeline__produces_apart(const struct pipeline *pipeline)
{
	return pipeline->producer;
}

/* False once a commit has failed: the slot is then not free. */
bool pipeline__is_running(struct pipeline *pipeline);

/* Passes that slot on, and returns when the next one is free. Returns false if a commit has failed. */
bool pipeline__submit(struct pipeline *pipeline);

/* For the producer: returns when all that it has submitted is committed, or with false as above. */
bool pipeline__drain(struct pipeline *pipeline);

/*
 * For the owner: runs a producer on a thread of its own, if there are CPUs for that, and returns when all
 * that it has submitted is committed. Producing and committing then overlap, as well as the work.
 */
bool pipeline__run(struct pipeline *pipeline, void (*produce)(struct pipeline *pipeline));

/*
 * For the owner: ends the threads, abandons the batches that were not committed, and returns the error of
 * the commit that failed, if one did. It does nothing to a pipeline that is zeroed, or stopped already.
 */
struct error *pipeline__stop(struct pipeline *pipeline) __must_check;
