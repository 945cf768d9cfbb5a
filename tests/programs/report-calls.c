// SPDX-License-Identifier: GPL-2.0
/*
 * A profile with exact counts: each touch() is one page fault. Of 1000, leaf() has 600, recursive() 300
 * and host() 100, in code that is inlined into it. An argument names the thread.
 */
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#define PAGE_STRIDE 65536
#define NR_PAGES 1000

static volatile char *next_page;

static inline __attribute__((always_inline)) void touch(int nr_pages)
{
	for (; nr_pages; nr_pages--, next_page += PAGE_STRIDE)
		*next_page = 1; /* the line that faults */
}

static void leaf(int nr_pages)
{
	touch(nr_pages);
}

static void host(void)
{
	touch(100);
	leaf(70);
}

static void recursive(int depth)
{
	touch(50 * depth);
	if (depth > 1)
		recursive(depth - 1);
	else
		host();
	leaf(10 * depth);
}

static void middle(void)
{
	leaf(130);
}

int main(int argc, char **argv)
{
	size_t size = (size_t)NR_PAGES * PAGE_STRIDE;
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return 1;
	madvise(pages, size, MADV_NOHUGEPAGE);
	if (argc > 1)
		prctl(PR_SET_NAME, argv[1]);

	next_page = pages;
	leaf(340);
	middle();
	recursive(3);
	return 0;
}
