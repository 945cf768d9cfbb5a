// SPDX-License-Identifier: GPL-2.0
/* A made-up recording of the scheduler, for the tests of its page and its picture. */
#include "tests/unit/sched-fake.h"
#include "tests/workload.h"

#define NR_ROUNDS 400
#define ROUND_USEC 100

/* Each CPU from 2 on has two tasks that wake each other. "rare", 7, gets a microsecond of CPU 2 in each
 * round. */
static void fake_sched__add_round(struct fake_sched *sched, u64 usec, s32 nr_cpus, bool is_odd)
{
	for (s32 cpu = 2; cpu < nr_cpus; cpu++)
		fake_sched__wake(sched, usec, cpu, 1000 + 2 * cpu + is_odd, cpu, false);
	fake_sched__wake(sched, usec, 2, 7, 2, true);
	fake_sched__switch(sched, usec + 9, 2, 'S', 7);
	for (s32 cpu = 2; cpu < nr_cpus; cpu++)
		fake_sched__switch(sched, usec + 10, cpu, 'S', 1000 + 2 * cpu + is_odd);
}

/*
 * After 1 ms, "waker" wakes "victim", which queues on CPU 0 for 15 ms behind it and for 5 ms behind "hog".
 * Then it moves to CPU 1, and gets that from "brief" after 1 ms. Later, the events of CPU 1 are lost for 10
 * ms.
 */
static void fake_sched__add_story(struct fake_sched *sched, u64 usec)
{
	if (usec == 1000)
		fake_sched__wake(sched, usec, 0, 20, 0, false);
	if (usec == 16000)
		fake_sched__switch(sched, usec, 0, 'S', 30);
	if (usec == 21000)
		fake_sched__migrate(sched, usec, 1, 20, 0, 1);
	if (usec == 22000)
		fake_sched__switch(sched, usec, 1, 'S', 20);
	if (usec == 25000)
		fake_sched__switch(sched, usec, 1, 'S', 0);
	if (usec == 35000) {
		fake_sched__lose(sched, usec, 1, 50);
		fake_sched__switch(sched, usec, 1, 'R', 40);
	}
}

WORKLOAD(scheduling, "[cpus]", "write perf.data, with 40 ms of made-up scheduling")
{
	s32 nr_cpus = min(max((s32)workload__arg(args, 0, 4), 3), MAX_FAKE_CPUS);
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__name(&sched, 7, "rare");
	fake_sched__name(&sched, 10, "waker");
	fake_sched__name(&sched, 20, "victim");
	fake_sched__name(&sched, 30, "hog");
	fake_sched__name(&sched, 40, "<brief>");
	fake_sched__switch(&sched, 0, 0, 'R', 10);
	fake_sched__switch(&sched, 0, 1, 'R', 40);
	for (s32 cpu = 2; cpu < nr_cpus; cpu++)
		fake_sched__switch(&sched, 0, cpu, 'R', 1000 + 2 * cpu);
	for (u64 round = 1; round <= NR_ROUNDS; round++) {
		fake_sched__add_story(&sched, round * ROUND_USEC);
		fake_sched__add_round(&sched, round * ROUND_USEC, nr_cpus, round % 2);
	}
	fake__write(&sched.fake, "perf.data");
	return 0;
}
