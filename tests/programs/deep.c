// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread works under a deep stack, a libc callback and a signal handler, partly in the vdso.
 * Usage: deep THREADS KB_OF_STACK ROUNDS. It prints the seconds that the work took.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")
#define MAX_THREADS 1024
#define DEPTH 55
#ifndef UNTOUCHED_SIZE
#define UNTOUCHED_SIZE 8
#endif

static long frame_size, nr_rounds;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

NOINLINE void hot(void)
{
	for (long round = 0; round < nr_rounds; round++) {
		for (int i = 0; i < 5000; i++)
			now();
		for (int i = 0; i < 300000; i++)
			KEEP_FRAME();
	}
}

NOINLINE void in_handler(int number)
{
	(void)number;
	hot();
	KEEP_FRAME();
}

NOINLINE int in_callback(const void *a, const void *b)
{
	raise(SIGUSR1);
	return *(const int *)a - *(const int *)b;
}

NOINLINE void descend(int depth)
{
	char *padding = __builtin_alloca(frame_size);
	int values[] = { 2, 1 };

	__asm__ volatile("" : : "r"(padding) : "memory");
	if (depth > 1)
		descend(depth - 1);
	else
		qsort(values, 2, sizeof(*values), in_callback);
	KEEP_FRAME();
}

NOINLINE void *thread_main(void *unused)
{
	char untouched[UNTOUCHED_SIZE];

	__asm__ volatile("" : : "r"(untouched));
	descend(DEPTH);
	KEEP_FRAME();
	return unused;
}

int main(int argc, char **argv)
{
	long nr_threads = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
	pthread_t threads[MAX_THREADS];
	double start = now();

	if (nr_threads < 1 || nr_threads > MAX_THREADS)
		return 2;
	frame_size = strtol(argv[2], NULL, 10) * 1024 / DEPTH;
	nr_rounds = strtol(argv[3], NULL, 10);
	signal(SIGUSR1, in_handler);
	for (int i = 0; i < nr_threads; i++) {
		if (pthread_create(&threads[i], NULL, thread_main, NULL))
			return 1;
	}
	for (int i = 0; i < nr_threads; i++)
		pthread_join(threads[i], NULL);
	printf("%.6f\n", now() - start);
	return 0;
}
