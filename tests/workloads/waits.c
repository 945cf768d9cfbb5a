// SPDX-License-Identifier: GPL-2.0
/* Workloads that mostly wait. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/workload.h"

#define SMALL_STACK_SIZE (256 * KB)

static void *crowd_thread(void *unused)
{
	pause();
	return unused;
}

WORKLOAD(crowd, "[threads]", "keep many threads asleep, say 'ready', and spin until killed")
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, SMALL_STACK_SIZE);
	for (int i = 1; i < workload__arg(args, 0, 100); i++) {
		if (pthread_create(&thread, &attr, crowd_thread, NULL))
			return TEST_STATUS_SKIPPED;
	}
	puts("ready");
	fflush(stdout);
	workload__spin(60);
	return 0;
}
