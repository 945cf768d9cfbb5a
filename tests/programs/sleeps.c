// SPDX-License-Identifier: GPL-2.0
/*
 * Sleeps once for long and then often for short, and prints how many seconds each kind really took.
 * Usage: sleeps LONG_MS NR_SHORT
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))
#define SHORT_MS 2

static double seconds(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* This clock runs only while the thread does not. */
static double time_off_cpu(void)
{
	return seconds(CLOCK_MONOTONIC) - seconds(CLOCK_THREAD_CPUTIME_ID);
}

static NOINLINE void sleep_ms(long ms)
{
	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * 1000000 }, NULL);
}

NOINLINE void long_sleep(long ms)
{
	double start = time_off_cpu();

	sleep_ms(ms);
	printf("long_sleep %f\n", time_off_cpu() - start);
}

NOINLINE void short_sleeps(long nr)
{
	double start = time_off_cpu();

	while (nr--)
		sleep_ms(SHORT_MS);
	printf("short_sleeps %f\n", time_off_cpu() - start);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	long_sleep(strtol(argv[1], NULL, 10));
	short_sleeps(strtol(argv[2], NULL, 10));
	return 0;
}
