// SPDX-License-Identifier: GPL-2.0
/* Threads that map and unmap memory, and so contend for the kernel's lock on their address space. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#define NR_THREADS 8
#define SIZE (1 << 16)

static int rounds;

static void *map_often(void *unused)
{
	for (int i = 0; i < rounds; i++)
		munmap(mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
			    -1, 0),
		       SIZE);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t threads[NR_THREADS];

	rounds = argc > 1 ? atoi(argv[1]) : 500;
	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, map_often, NULL);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
