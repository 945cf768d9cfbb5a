// SPDX-License-Identifier: GPL-2.0
/*
 * Loads whose recordings are extreme in one way. Usage: extremes mappings COUNT | recursion DEPTH
 * A tenfold number gives a tenfold recording: more samples for the first, and longer ones for the second.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")
#define NR_DESCENTS 2000
#define MAPPINGS_PER_FORK 100

static void spin(long rounds)
{
	while (rounds--)
		KEEP_FRAME();
}

/* Each is unmapped again, since a process may have only so many; but no record tells a profiler that. */
static int make_mappings(const char *program, long count)
{
	long page = sysconf(_SC_PAGESIZE);
	char *room = mmap(NULL, count * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	int fd = open(program, O_RDONLY);

	for (long i = 0; i < count; i++) {
		if (room == MAP_FAILED || mmap(room + i * page, page, PROT_READ | PROT_EXEC,
					       MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED)
			return 1;
		spin(20000);
		munmap(room + i * page, page);
		if (i % MAPPINGS_PER_FORK == 0 && fork() == 0)
			_exit(0);
	}
	return 0;
}

NOINLINE void go_left(long depth);
NOINLINE void go_right(long depth);

/* Hardly any two descents take the same way. */
static inline __attribute__((always_inline)) void go_on(long depth)
{
	if (!depth)
		spin(1000000);
	else if (random() & 1)
		go_left(depth - 1);
	else
		go_right(depth - 1);
}

void go_left(long depth)
{
	go_on(depth);
	KEEP_FRAME();
}

void go_right(long depth)
{
	go_on(depth);
	__asm__ volatile("nop" ::: "memory"); /* or the compiler makes the two functions one */
}

int main(int argc, char **argv)
{
	long number = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (number < 1)
		return 2;
	if (!strcmp(argv[1], "mappings"))
		return make_mappings(argv[0], number);
	for (int i = 0; i < NR_DESCENTS; i++)
		go_left(number);
	return 0;
}
