// SPDX-License-Identifier: GPL-2.0
/*
 * Splits a fixed amount of work 60:30:10 among three functions. It reads no clock, so the shares hold even
 * where the machine itself is paused now and then. Usage: fixed-work ROUNDS, of a million turns of a loop
 * each.
 */
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

#define WORK(turns)                                        \
	do {                                               \
		for (unsigned int i = 0; i < (turns); i++) \
			__asm__ volatile("" : "+r"(i));    \
	} while (0)

NOINLINE void nothing(void)
{
	__asm__ volatile("");
}

/* After its call, a link register points into this function itself. */
NOINLINE void work_60(void)
{
	nothing();
	WORK(600000);
}

NOINLINE void work_30(void)
{
	WORK(300000);
}

NOINLINE void work_10(void)
{
	WORK(100000);
}

int main(int argc, char **argv)
{
	for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1; rounds > 0; rounds--) {
		work_60();
		work_30();
		work_10();
	}
	return 0;
}
