// SPDX-License-Identifier: GPL-2.0
// Page faults in known places: 300 in a function that is inlined in three callers, 100 and 200 in two
// lambdas, 150 in inlined code of the standard library, and 250 in the C library.
#include <algorithm>
#include <cstring>
#include <sys/mman.h>

#define INLINED __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))

static const size_t PAGE_STRIDE = 65536;
static char *next_page;
static volatile size_t one = 1;

static inline INLINED void touch(int nr_pages)
{
	while (nr_pages--)
		*(volatile char *)(next_page += PAGE_STRIDE) = 1; // in three callers
}

template <int n> NOINLINE void caller()
{
	touch(n);
}

template <class Function> static inline INLINED void repeat(int times, Function function)
{
	while (times--)
		function((volatile char *)(next_page += PAGE_STRIDE));
}

NOINLINE void lambdas()
{
	repeat(100, [](volatile char *page) INLINED { *page = 2; }); // the first lambda
	repeat(200, [](auto *page) INLINED { *page = 3; });	     // the second lambda
}

NOINLINE void libraries()
{
	for (int i = 0; i < 150; i++)
		std::fill_n((volatile int *)(next_page += PAGE_STRIDE), 1, 4); // inlined standard code
	for (int i = 0; i < 250; i++)
		memset(next_page += PAGE_STRIDE, 5, one); // a library
}

int main()
{
	size_t size = 1001 * PAGE_STRIDE;

	/* A fault on memset's own code would count among its samples. */
	for (auto *near : { (const char *)memset - 1024, (const char *)memset, (const char *)memset + 1024 })
		(void)*(const volatile char *)near;
	next_page = (char *)mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	madvise(next_page, size, MADV_NOHUGEPAGE);
	caller<99>();
	caller<100>();
	caller<101>();
	lambdas();
	libraries();
	return 0;
}
