// SPDX-License-Identifier: GPL-2.0
/* The pipeline, against doing its steps in turn. */
#include <sched.h>
#include <stdlib.h>

#include "lib/pipeline.h"
#include "tests/test.h"

#define NR_BATCHES 2000

static const char *const settings[] = { "1", "2", "7" };

struct squares {
	struct pipeline pipeline;
	pthread_t owner;
	u64 numbers[PIPELINE_MAX_SLOTS], results[PIPELINE_MAX_SLOTS];
	u64 last_of_thread[PARALLEL_MAX_THREADS];
	u64 nr_committed, failing;
};

static void square(struct pipeline *pipeline, unsigned int slot, unsigned int thread)
{
	struct squares *self = container_of(pipeline, struct squares, pipeline);

	CHECK(self->numbers[slot] > self->last_of_thread[thread]);
	self->last_of_thread[thread] = self->numbers[slot];
	if (self->numbers[slot] % 97 == 0)
		sched_yield();
	self->results[slot] = self->numbers[slot] * self->numbers[slot];
}

static struct error *commit_square(struct pipeline *pipeline, unsigned int slot)
{
	struct squares *self = container_of(pipeline, struct squares, pipeline);
	u64 number = ++self->nr_committed;

	CHECK(pthread_equal(pthread_self(), self->owner));
	CHECK_EQ(self->results[slot], number * number);
	return number == self->failing ? error__new("batch %" PRIu64, number) : NULL;
}

static void produce_numbers(struct pipeline *pipeline)
{
	struct squares *self = container_of(pipeline, struct squares, pipeline);

	for (u64 number = 1; number <= NR_BATCHES; number++) {
		self->numbers[pipeline__slot(pipeline)] = number;
		if (!pipeline__submit(pipeline))
			return;
		if (number % 301 == 0 && pipeline__drain(pipeline))
			CHECK_EQ(self->nr_committed, number);
	}
}

/* Returns how many batches were committed. */
static u64 run_squares(bool is_producer_apart, u64 failing)
{
	struct squares self = { .owner = pthread_self(), .failing = failing };
	bool succeeded;

	pipeline__init(&self.pipeline, square, commit_square);
	if (!is_producer_apart)
		produce_numbers(&self.pipeline);
	succeeded = is_producer_apart ? pipeline__run(&self.pipeline, produce_numbers) :
					pipeline__drain(&self.pipeline);
	CHECK_EQ(succeeded, !failing);
	CHECK_EQ(error__discard(pipeline__stop(&self.pipeline)), !!failing);
	return self.nr_committed;
}

TEST(pipeline_order, "threads: a pipeline commits every batch in order, on its owner's thread")
{
	array__for_each(setting, settings) {
		setenv("PERF_THREADS", *setting, true);
		CHECK_EQ(run_squares(false, 0), NR_BATCHES);
		CHECK_EQ(run_squares(true, 0), NR_BATCHES);
	}
}

TEST(pipeline_failure, "threads: a pipeline commits nothing after a commit that fails")
{
	array__for_each(setting, settings) {
		setenv("PERF_THREADS", *setting, true);
		for (int round = 0; round < 10; round++) {
			u64 failing = round < 2 ? NR_BATCHES : 1 + test__random(NR_BATCHES);

			CHECK_EQ(run_squares(round % 2, failing), failing);
		}
	}
}
