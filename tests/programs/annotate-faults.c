// SPDX-License-Identifier: GPL-2.0
/*
 * Page faults on known instructions. The arguments say how many fall in split(), plain() and extra().
 * Of those in split(), a quarter are on a line of its own, and the rest in inlined code.
 */
#include <stdlib.h>
#include <sys/mman.h>

#define PAGE_STRIDE 65536
#define MAX_PAGES 4000

static volatile char *next_page;

#ifdef REBUILT
void moves_the_rest(void)
{
	next_page += 2;
}
#endif

static void advance(void)
{
	next_page += PAGE_STRIDE;
}

static inline __attribute__((always_inline)) void touch(int nr_pages)
{
	for (; nr_pages; nr_pages--, advance())
		*next_page = 1; /* three quarters */
}

static void split(int nr_pages)
{
	for (int i = 0; i < nr_pages / 4; i++, advance())
		*next_page = 2; /* one quarter */
	touch(nr_pages - nr_pages / 4);
}

static void plain(int nr_pages)
{
	touch(nr_pages);
}

static void extra(int nr_pages)
{
	touch(nr_pages);
}

int main(int argc, char **argv)
{
	size_t size = (size_t)MAX_PAGES * PAGE_STRIDE;
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED || argc != 4)
		return 1;
	madvise(pages, size, MADV_NOHUGEPAGE);
	next_page = pages;
	split(atoi(argv[1]));
	plain(atoi(argv[2]));
	extra(atoi(argv[3]));
	return 0;
}
