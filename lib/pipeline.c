// SPDX-License-Identifier: GPL-2.0
/* Batches are numbered as they are submitted. All the static functions but the threads' own hold the lock. */
#include "lib/pipeline.h"

#define OWNER 0

/* Waking a thread costs about as much as a small batch, so a single one is left to the threads that run. */
#define BATCHES_WORTH_A_THREAD 2

void pipeline__init(struct pipeline *pipeline, pipeline_work_fn *work, pipeline_commit_fn *commit)
{
	unsigned int max_threads = parallel__nr_threads();

	*pipeline = (struct pipeline){
		.work = work,
		.commit = commit,
		.nr_slots = max_threads > 1 ? PIPELINE_SLOTS_PER_THREAD * max_threads : 1,
		.nr_threads = 1,
		.max_threads = max_threads,
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	array__for_each(thread, pipeline->threads)
		*thread = (struct pipeline_thread){ .pipeline = pipeline, .wake = PTHREAD_COND_INITIALIZER };
}

/* Returns false if the thread was not waiting. */
static bool pipeline__wake(struct pipeline *pipeline, unsigned int index)
{
	struct pipeline_thread *thread = &pipeline->threads[index];

	if (!thread->is_waiting)
		return false;
	thread->is_waiting = false;
	pthread_cond_signal(&thread->wake);
	return true;
}

static void pipeline__end(struct pipeline *pipeline)
{
	pipeline->is_over = true;
	for (unsigned int i = 0; i < pipeline->nr_threads; i++)
		pipeline__wake(pipeline, i);
}

static void pipeline__commit_next(struct pipeline *pipeline)
{
	unsigned int slot = pipeline->nr_committed % pipeline->nr_slots;
	struct error *err;

	pthread_mutex_unlock(&pipeline->lock);
	err = pipeline->commit(pipeline, slot);
	mutex__lock_briefly(&pipeline->lock);

	pipeline->is_worked[slot] = false;
	pipeline->nr_committed++;
	pipeline->failure = err;
	if (err)
		pipeline__end(pipeline);
	else if (pipeline->nr_submitted - pipeline->nr_committed <= pipeline->nr_slots / 2)
		pipeline__wake(pipeline, pipeline->producer);
}

static void pipeline__work_on_next(struct pipeline *pipeline, unsigned int thread)
{
	u64 number = pipeline->nr_claimed++;

	pthread_mutex_unlock(&pipeline->lock);
	pipeline->work(pipeline, number % pipeline->nr_slots, thread);
	mutex__lock_briefly(&pipeline->lock);

	pipeline->is_worked[number % pipeline->nr_slots] = true;
	if (number == pipeline->nr_committed)
		pipeline__wake(pipeline, OWNER);
}

/* Does the most urgent thing that this thread may do, or else waits for something to change. */
static void pipeline__step(struct pipeline *pipeline, unsigned int index)
{
	struct pipeline_thread *thread = &pipeline->threads[index];

	if (index == OWNER && pipeline->is_worked[pipeline->nr_committed % pipeline->nr_slots]) {
		pipeline__commit_next(pipeline);
	} else if (pipeline->nr_claimed < pipeline->nr_submitted) {
		pipeline__work_on_next(pipeline, index);
	} else {
		for (thread->is_waiting = true; thread->is_waiting;)
			pthread_cond_wait(&thread->wake, &pipeline->lock);
	}
}

/* A thread that the pipeline has started. The producer's goes on as a worker when it has no more to give. */
static void pipeline_thread__main(void *context)
{
	struct pipeline_thread *thread = context;
	struct pipeline *pipeline = thread->pipeline;
	unsigned int index = thread - pipeline->threads;

	mutex__lock_briefly(&pipeline->lock);
	if (index == pipeline->producer) {
		pthread_mutex_unlock(&pipeline->lock);
		pipeline->produce(pipeline);
		mutex__lock_briefly(&pipeline->lock);
		pipeline->is_produced = true;
		pipeline__wake(pipeline, OWNER);
	}
	while (!pipeline->is_over)
		pipeline__step(pipeline, index);
	pthread_mutex_unlock(&pipeline->lock);
}

static bool pipeline__start_thread(struct pipeline *pipeline)
{
	struct pipeline_thread *thread = &pipeline->threads[pipeline->nr_threads];

	if (pipeline->nr_threads == pipeline->max_threads)
		return false;
	job__start(&thread->job, pipeline_thread__main, thread);
	if (thread->job.has_thread) {
		pipeline->nr_threads++;
		return true;
	}
	thread->job = (struct job){};
	pipeline->max_threads = pipeline->nr_threads;
	return false;
}

static void pipeline__call_for_help(struct pipeline *pipeline)
{
	for (unsigned int i = 0; i < pipeline->nr_threads; i++) {
		if (pipeline__wake(pipeline, i))
			return;
	}
	pipeline__start_thread(pipeline);
}

/* For the producer. It releases the lock. */
static bool pipeline__await(struct pipeline *pipeline, u64 most_in_flight)
{
	bool is_over;

	while (!pipeline->is_over && pipeline->nr_submitted - pipeline->nr_committed > most_in_flight)
		pipeline__step(pipeline, pipeline->producer);
	is_over = pipeline->is_over;
	pthread_mutex_unlock(&pipeline->lock);
	return !is_over;
}

bool pipeline__is_running(struct pipeline *pipeline)
{
	mutex__lock_briefly(&pipeline->lock);
	return pipeline__await(pipeline, pipeline->nr_slots);
}

bool pipeline__submit(struct pipeline *pipeline)
{
	mutex__lock_briefly(&pipeline->lock);
	if (!pipeline->is_over && ++pipeline->nr_submitted - pipeline->nr_claimed >= BATCHES_WORTH_A_THREAD)
		pipeline__call_for_help(pipeline);
	return pipeline__await(pipeline, pipeline->nr_slots - 1);
}

bool pipeline__drain(struct pipeline *pipeline)
{
	mutex__lock_briefly(&pipeline->lock);
	return pipeline__await(pipeline, 0);
}

bool pipeline__run(struct pipeline *pipeline, void (*produce)(struct pipeline *pipeline))
{
	mutex__lock_briefly(&pipeline->lock);
	pipeline->produce = produce;
	pipeline->producer = pipeline->nr_threads;
	pipeline->is_produced = false;

	if (pipeline__start_thread(pipeline)) {
		while (!pipeline->is_produced && !pipeline->is_over)
			pipeline__step(pipeline, OWNER);
		if (pipeline->is_produced)
			pipeline->producer = OWNER;
	} else {
		pipeline->producer = OWNER;
		pthread_mutex_unlock(&pipeline->lock);
		produce(pipeline);
		mutex__lock_briefly(&pipeline->lock);
	}
	return pipeline__await(pipeline, 0);
}

struct error *pipeline__stop(struct pipeline *pipeline)
{
	if (!pipeline->nr_slots)
		return NULL;
	mutex__lock_briefly(&pipeline->lock);
	pipeline__end(pipeline);
	pthread_mutex_unlock(&pipeline->lock);

	for (unsigned int i = OWNER + 1; i < pipeline->nr_threads; i++)
		job__wait(&pipeline->threads[i].job);
	return take(pipeline->failure);
}
