// SPDX-License-Identifier: GPL-2.0
/* Workloads that only compute, in known places. */
#include <pthread.h>

#include "tests/workload.h"

/* Short rounds keep the shares right in any part of the run. */
#define ROUND_SEC 0.1

static __keep_name void profile_60(void)
{
	workload__spin(0.6 * ROUND_SEC);
}

static __keep_name void profile_30(void)
{
	workload__spin(0.3 * ROUND_SEC);
}

static __keep_name void profile_10(void)
{
	workload__spin(0.1 * ROUND_SEC);
}

static __keep_name void profile_parent_40(void)
{
	profile_30();
	profile_10();
	KEEP_FRAME();
}

WORKLOAD(profile, "[seconds]", "spend 60%, 30% and 10% of the time in three functions")
{
	int nr_rounds = max((int)(workload__arg(args, 0, 1) / ROUND_SEC + 0.5), 1);

	for (int round = 0; round < nr_rounds; round++) {
		profile_60();
		profile_parent_40();
	}
	return 0;
}

WORKLOAD(noploop, "[seconds]", "spin in one function")
{
	workload__spin(workload__arg(args, 0, 1));
	return 0;
}

static __keep_name void *thloop_thread(void *seconds)
{
	workload__spin(*(double *)seconds);
	return NULL;
}

WORKLOAD(thloop, "[seconds] [threads]", "spin in several threads, the first included")
{
	VEC(pthread_t) others __cleanup(vec__exit) = {};
	double seconds = workload__arg(args, 0, 1);

	for (int i = 1; i < workload__arg(args, 1, 2); i++)
		CHECK_EQ(pthread_create(vec__add(&others), NULL, thloop_thread, &seconds), 0);
	thloop_thread(&seconds);
	vec__for_each(thread, &others)
		pthread_join(*thread, NULL);
	return 0;
}

static __keep_name void recurse_leaf(double seconds)
{
	workload__spin(seconds);
}

static __keep_name void recurse_down(int depth, double seconds)
{
	if (depth > 1)
		recurse_down(depth - 1, seconds);
	else
		recurse_leaf(seconds);
	KEEP_FRAME();
}

WORKLOAD(recurse, "[seconds] [depth]", "spin below a function that calls itself")
{
	recurse_down((int)workload__arg(args, 1, 20), workload__arg(args, 0, 1));
	return 0;
}
