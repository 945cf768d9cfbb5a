// SPDX-License-Identifier: GPL-2.0
/* Threads whose scheduling is known, for perf sched. */
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tests/workload.h"

#define END_OF_LINE (-1)

struct stage {
	const char *name;
	int tag;
	u32 sleep_usec, work_usec; /* for each item */
	int in, out;
	int nr_items;
	pthread_t thread;
};

static void compute(u32 usec)
{
	u64 until = workload__cpu_time() + usec * NSEC_PER_USEC;

	while (workload__cpu_time() < until) {
		for (u32 i = 0; i < 50000; i++)
			__asm__ volatile("" : "+r"(i));
	}
}

static void *stage__main(void *arg)
{
	const struct stage *stage = arg;
	char *name __free =
		stage->tag ? xasprintf("%s-%d", stage->name, stage->tag) : xasprintf("stage-%s", stage->name);
	char item = 0;

	prctl(PR_SET_NAME, name);
	for (int i = 0; i < stage->nr_items; i++) {
		CHECK(stage->in == END_OF_LINE || read(stage->in, &item, 1) == 1);
		compute(stage->work_usec);
		if (stage->sleep_usec)
			usleep(stage->sleep_usec);
		CHECK(stage->out == END_OF_LINE || write(stage->out, &item, 1) == 1);
	}
	return NULL;
}

/*
 * The threads are called stage-read and so on. A recording of the whole machine may catch other runs too,
 * so a test passes its pid as the tag, and they are then called read-TAG and so on.
 */
WORKLOAD(pipeline, "[items] [tag]", "pass items through threads that compute and sleep")
{
	struct stage stages[] = {
		{ "read", .work_usec = 500, .sleep_usec = 4000 },
		{ "parse", .work_usec = 2000 },
		{ "query", .work_usec = 300, .sleep_usec = 1500 },
		{ "write", .work_usec = 1000 },
	};
	int in = END_OF_LINE;

	array__for_each(stage, stages) {
		int ends[2] = { END_OF_LINE, END_OF_LINE };

		CHECK(stage == &stages[ARRAY_SIZE(stages) - 1] || !pipe(ends));
		stage->nr_items = (int)workload__arg(args, 0, 200);
		stage->tag = (int)workload__arg(args, 1, 0);
		stage->in = in;
		stage->out = ends[1];
		in = ends[0];
		CHECK(!pthread_create(&stage->thread, NULL, stage__main, stage));
	}
	array__for_each(stage, stages)
		pthread_join(stage->thread, NULL);
	return 0;
}
