// SPDX-License-Identifier: GPL-2.0
/*
 * Parallel programs whose wall time perf sched has to predict. In each, the argument `speedup` divides the
 * work of one part, whose threads are called "tuned".
 */
#include <netinet/in.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tests/workload.h"

#define QUEUE_SIZE 8
#define NR_WORKERS 4
#define ITEM_SIZE 4096

/* Reading the thread's clock takes a system call, so it is done only every few microseconds. */
#define compute(usec)                                                                   \
	for (u64 until_ = workload__cpu_time() + (u64)((usec) * (double)NSEC_PER_USEC); \
	     workload__cpu_time() < until_;)                                            \
		for (u32 spin_ = 0; spin_ < 20000; spin_++)                             \
	__asm__ volatile("" : "+r"(spin_))

struct shared {
	int nr_items;
	double speedup;
	pthread_barrier_t barrier;
	pthread_mutex_t lock;
	pthread_cond_t has_room, has_items;
	int nr_queued, nr_taken;
};

struct part {
	const char *name;
	void (*run)(struct part *part);
	double usec; /* for each item */
	int in, out;
	struct shared *shared;
	pthread_t thread;
};

static void *part__main(void *arg)
{
	struct part *part = arg;

	prctl(PR_SET_NAME, part->name);
	if (!strcmp(part->name, "tuned"))
		part->usec /= part->shared->speedup;
	part->run(part);
	return NULL;
}

static int parts__run(struct part *parts, u32 nr, const struct args *args)
{
	struct shared shared = { .nr_items = (int)workload__arg(args, 0, 100),
				 .speedup = workload__arg(args, 1, 1),
				 .lock = PTHREAD_MUTEX_INITIALIZER,
				 .has_room = PTHREAD_COND_INITIALIZER,
				 .has_items = PTHREAD_COND_INITIALIZER };

	pthread_barrier_init(&shared.barrier, NULL, nr);
	for (struct part *part = parts; part < parts + nr; part++) {
		part->shared = &shared;
		CHECK(!pthread_create(&part->thread, NULL, part__main, part));
	}
	for (struct part *part = parts; part < parts + nr; part++)
		pthread_join(part->thread, NULL);
	return 0;
}

/* Between half and one and a half times the part's work, in an order that is the same in every run. */
static double part__varied_usec(const struct part *part, int item)
{
	return part->usec *
	       (0.5 + (double)((u32)(item + 1) * (u32)(part->name[0] * 2654435761U) >> 22) / 1024);
}

static void pass_items(struct part *part)
{
	char item[ITEM_SIZE] = {};

	for (int i = 0; i < part->shared->nr_items; i++) {
		CHECK(!part->in || read(part->in, item, sizeof(item)) == sizeof(item));
		compute(part__varied_usec(part, i));
		CHECK(!part->out || write(part->out, item, sizeof(item)) == sizeof(item));
	}
}

WORKLOAD(stages, "[items] [speedup]", "pass items through three threads, by pipes")
{
	int first[2], second[2];

	CHECK(!pipe(first) && !pipe(second));
	return parts__run((struct part[]){ { "source", pass_items, 500, 0, first[1] },
					   { "tuned", pass_items, 1200, first[0], second[1] },
					   { "sink", pass_items, 300, second[0], 0 } },
			  3, args);
}

static void fill_queue(struct part *part)
{
	struct shared *shared = part->shared;

	for (int i = 0; i < shared->nr_items; i++) {
		compute(part->usec);
		pthread_mutex_lock(&shared->lock);
		while (shared->nr_queued - shared->nr_taken == QUEUE_SIZE)
			pthread_cond_wait(&shared->has_room, &shared->lock);
		shared->nr_queued++;
		pthread_cond_signal(&shared->has_items);
		pthread_mutex_unlock(&shared->lock);
	}
}

static void drain_queue(struct part *part)
{
	struct shared *shared = part->shared;

	for (;;) {
		int item;

		pthread_mutex_lock(&shared->lock);
		while (shared->nr_taken == shared->nr_queued && shared->nr_taken < shared->nr_items)
			pthread_cond_wait(&shared->has_items, &shared->lock);
		item = shared->nr_taken;
		if (item < shared->nr_items && ++shared->nr_taken == shared->nr_items)
			pthread_cond_broadcast(&shared->has_items);
		pthread_cond_signal(&shared->has_room);
		pthread_mutex_unlock(&shared->lock);
		if (item == shared->nr_items)
			return;
		compute(part__varied_usec(part, item));
	}
}

WORKLOAD(pool, "[items] [speedup]", "feed a pool of threads through a bounded queue")
{
	struct part parts[1 + NR_WORKERS] = { { "source", fill_queue, 400 } };

	for (int i = 1; i <= NR_WORKERS; i++)
		parts[i] = (struct part){ "tuned", drain_queue, 1600 };
	return parts__run(parts, ARRAY_SIZE(parts), args);
}

static void work_in_rounds(struct part *part)
{
	for (int i = 0; i < part->shared->nr_items; i++) {
		compute(part__varied_usec(part, i));
		pthread_barrier_wait(&part->shared->barrier);
	}
}

WORKLOAD(barrier, "[rounds] [speedup]", "let two threads work unevenly, and meet after each round")
{
	return parts__run(
		(struct part[]){ { "tuned", work_in_rounds, 1200 }, { "other", work_in_rounds, 800 } }, 2,
		args);
}

static void serve(struct part *part)
{
	char byte;

	for (int i = 0; i < part->shared->nr_items; i++) {
		CHECK(read(part->in, &byte, 1) == 1);
		compute(part->usec);
		CHECK(write(part->in, &byte, 1) == 1);
	}
}

/* It does half of its work while the server does its own. */
static void ask(struct part *part)
{
	char byte = 0;

	for (int i = 0; i < part->shared->nr_items; i++) {
		compute(part->usec / 2);
		CHECK(write(part->in, &byte, 1) == 1);
		compute(part->usec / 2);
		CHECK(read(part->in, &byte, 1) == 1);
	}
}

WORKLOAD(server, "[requests] [speedup]", "let a client ask a server, by TCP on the loopback device")
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0), server;
	socklen_t size = sizeof(address);

	if (listener < 0 || client < 0 || bind(listener, (void *)&address, size) || listen(listener, 1) ||
	    getsockname(listener, (void *)&address, &size) || connect(client, (void *)&address, size))
		return TEST_STATUS_SKIPPED;
	server = accept(listener, NULL, NULL);
	return parts__run(
		(struct part[]){ { "tuned", serve, 1000, server }, { "client", ask, 1000, client } }, 2,
		args);
}

WORKLOAD(job, "[milliseconds] [tuned]", "use that much CPU time, as one command of a build")
{
	prctl(PR_SET_NAME, workload__arg(args, 1, 0) > 0 ? "tuned" : "job");
	compute(1000 * workload__arg(args, 0, 10));
	return 0;
}

static __keep_name void serial_work(void)
{
	compute(4000);
}

static __keep_name void long_work(void)
{
	compute(6000);
}

static __keep_name void short_work(void)
{
	compute(3000);
}

static void lead_rounds(struct part *part)
{
	for (int i = 0; i < part->shared->nr_items; i++) {
		serial_work();
		pthread_barrier_wait(&part->shared->barrier);
		short_work();
		pthread_barrier_wait(&part->shared->barrier);
	}
}

static void help_in_rounds(struct part *part)
{
	for (int i = 0; i < part->shared->nr_items; i++) {
		pthread_barrier_wait(&part->shared->barrier);
		long_work();
		pthread_barrier_wait(&part->shared->barrier);
	}
}

WORKLOAD(forkjoin, "[rounds]", "in each round, work for 4 ms alone, and then for 6 ms beside 3 ms")
{
	return parts__run((struct part[]){ { "leader", lead_rounds }, { "helper", help_in_rounds } }, 2,
			  args);
}
