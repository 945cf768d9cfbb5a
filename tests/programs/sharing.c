// SPDX-License-Identifier: GPL-2.0
/* Variables whose cache lines are shared in known ways. Tests plant samples in it, or let it run. */
#include <pthread.h>

#define NR_ROUNDS 50000000
#define PAGE_SIZE 4096

/* Each thread has a field of its own, but both lie in one line. */
struct {
	_Alignas(64) volatile long produced;
	volatile long consumed;
} queue;

/* Both threads use the same field. */
struct {
	_Alignas(64) volatile int lock;
	volatile int owner;
} gate;

/* Most of this lies beyond the file, in anonymous memory. */
struct {
	_Alignas(PAGE_SIZE) volatile char header[PAGE_SIZE];
	volatile char rows[4][PAGE_SIZE];
} table;

__attribute__((noinline)) void *produce(void *unused)
{
	for (int i = 0; i < NR_ROUNDS; i++)
		queue.produced++;
	return unused;
}

__attribute__((noinline)) void consume(void)
{
	for (int i = 0; i < NR_ROUNDS; i++)
		queue.consumed++;
}

__attribute__((noinline)) void enter(void)
{
	gate.lock++;
	table.rows[2][0] = 1;
}

int main(int argc, char **argv)
{
	pthread_t producer;

	enter();
	if (argc < 2 || !*argv[1] || pthread_create(&producer, NULL, produce, NULL))
		return 0;
	consume();
	return pthread_join(producer, NULL);
}
