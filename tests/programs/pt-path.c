// SPDX-License-Identifier: GPL-2.0
/* A program with every kind of branch, whose path pt-record.c follows. It needs no C library. */
#define __noinline __attribute__((noinline))

static volatile unsigned int sink;

static __noinline void ask_for_pid(void)
{
	long number = 39;

	asm volatile("syscall" : "+a"(number) : : "rcx", "r11", "memory");
}

static __noinline unsigned int fibonacci(unsigned int n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static __noinline unsigned int collatz(unsigned int n)
{
	unsigned int steps = 0;

	for (n += 20; n != 1; steps++)
		n = n % 2 ? 3 * n + 1 : n / 2;
	return steps;
}

static __noinline void work(void)
{
	for (unsigned int i = 0; i < 24; i++) {
		unsigned int (*volatile chosen)(unsigned int) = i % 2 ? fibonacci : collatz;

		sink += chosen(i % 11);
		if (i % 8 == 3)
			ask_for_pid();
	}
}

void start(void);

void start(void)
{
	work();
	asm volatile("syscall" : : "a"(60), "D"(0));
}
