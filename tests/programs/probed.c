// SPDX-License-Identifier: GPL-2.0
/* For perf probe and perf latency. The argument chooses what it does. It compiles as C++ too. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if __has_include(<sys/sdt.h>)
#include <sys/sdt.h>
#else
#define DTRACE_PROBE2(provider, name, first, second)
#endif

#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

struct request {
	int id;
	const char *name;
	unsigned int low : 2, flag : 3;
	long values[4];
	struct request *next;
};

volatile int counter = 40;
static jmp_buf escape;
static int ends[2];

static inline __attribute__((always_inline)) int twice(int x)
{
	counter = counter + x;
	return 2 * x;
}

APART int handle(struct request *request, int n)
{
	int sum = twice(request->id);

	for (int i = 0; i < n; i++)
		counter = counter + (int)request->values[i];
	DTRACE_PROBE2(demo, done, sum, n);
	return sum + twice(n);
}

APART void nap(void)
{
	struct timespec length = { 0, 3000000 };

	nanosleep(&length, NULL);
	counter = 0;
}

APART void burn(void)
{
	for (int i = 0; i < 20000000; i++)
		counter = i;
}

APART void serve(int number)
{
	if (number % 100 == 50)
		nap();
	counter = number;
}

APART void ends_with_burn(void)
{
	burn();
}

APART void ends_in_library(void)
{
	usleep(5000);
}

APART void recurse(int depth)
{
	if (depth)
		recurse(depth - 1);
	counter = depth;
}

APART void leave(int how)
{
	if (how == 1)
		longjmp(escape, 1);
	if (how == 2)
		pthread_exit(NULL);
#ifdef __cplusplus
	if (how == 3)
		throw how;
#endif
	counter = how;
}

APART void receive(void)
{
	char byte;

	counter = (int)read(ends[0], &byte, 1);
}

static void *exit_within(void *unused)
{
	leave(2);
	return unused;
}

static void *send_late(void *unused)
{
	pthread_setname_np(pthread_self(), "sender");
	usleep(200000);
	counter = (int)write(ends[1], "", 1);
	return unused;
}

static void leave_in_all_ways(void)
{
	pthread_t thread;

	for (volatile int i = 0; i < 10; i = i + 1) {
		if (!setjmp(escape))
			leave(i % 2);
#ifdef __cplusplus
		try {
			leave(3);
		} catch (int) {
		}
#endif
	}
	leave(0);
	pthread_create(&thread, NULL, exit_within, NULL);
	pthread_join(thread, NULL);
	recurse(99);
}

int main(int argc, char **argv)
{
	struct request second = { 8 }, first = { 7, "seven", 1, 5, { 10, 20, 30, 40 }, &second };
	const char *what = argc > 1 ? argv[1] : "";
	pthread_t thread;

	if (!strcmp(what, "serve")) {
		for (int i = 0; i < atoi(argv[2]); i++)
			serve(argc > 3 ? 0 : i);
	} else if (!strcmp(what, "leave")) {
		leave_in_all_ways();
	} else if (!strcmp(what, "explain") && !pipe(ends)) {
		pthread_create(&thread, NULL, send_late, NULL);
		receive();
		ends_with_burn();
		ends_in_library();
	} else {
		counter = handle(&first, 3);
	}
	return 0;
}
