// SPDX-License-Identifier: GPL-2.0
/*
 * Sleeps once for long and then often for short. For each of the two phases it prints its name, the seconds
 * that it spent off the CPU, its START,END by the monotonic clock, and its number of context switches.
 * Usage: sleeps LONG_MS NR_SHORT
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")
#define SHORT_MS 2

static double seconds(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static long nr_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static NOINLINE void sleep_ms(long ms)
{
	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * 1000000 }, NULL);
}

NOINLINE void long_sleep(long ms)
{
	sleep_ms(ms);
	KEEP_FRAME();
}

NOINLINE void short_sleeps(long nr)
{
	while (nr--)
		sleep_ms(SHORT_MS);
	KEEP_FRAME();
}

/* A busy machine tends to preempt a thread that asks for its CPU time, so that is done outside the phase. */
static inline __attribute__((always_inline)) void measure(const char *name, void (*phase)(long),
							  const char *arg)
{
	long amount = strtol(arg, NULL, 10), switches = nr_switches();
	double cpu_time = seconds(CLOCK_THREAD_CPUTIME_ID), start = seconds(CLOCK_MONOTONIC), end;

	phase(amount);
	end = seconds(CLOCK_MONOTONIC);
	cpu_time = seconds(CLOCK_THREAD_CPUTIME_ID) - cpu_time;
	printf("%s %f %.9f,%.9f %ld\n", name, end - start - cpu_time, start, end, nr_switches() - switches);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	measure("long_sleep", long_sleep, argv[1]);
	measure("short_sleeps", short_sleeps, argv[2]);
	return 0;
}
