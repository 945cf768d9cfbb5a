// SPDX-License-Identifier: GPL-2.0
/*
 * native-stacks MODE: spends its time in stacks that are hard to unwind or to name.
 *
 *   libc    main() calls in_libc(), which is in memset(), strlen() and qsort()
 *   fiber   on_fiber() runs on a stack of makecontext()'s
 *   moved   leaf() runs after its code has been copied to anonymous memory; with a second argument, for ever
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#ifdef __GLIBC__
#include <ucontext.h>
#endif

#define NAMED __attribute__((noinline, noclone))
#define HUGE_PAGE (2 << 20)

static volatile long sum;

static int has_time(void)
{
	return clock() < CLOCKS_PER_SEC / 8;
}

/* With the padding, it has a huge page to itself. */
static __attribute__((section(".text.zz_leaf"), aligned(HUGE_PAGE))) NAMED void leaf(void)
{
	for (long i = 0; i < 1000000; i++)
		sum += i;
}
__asm__(".pushsection .text.zz_padding, \"ax\"\n.skip 2 << 20\n.popsection");

static NAMED int compare(const void *a, const void *b)
{
	return *(const char *)a - *(const char *)b;
}

static NAMED void in_libc(void)
{
	static char text[1 << 15];

	while (has_time()) {
		for (int i = 0; i < 20; i++) {
			memset(text, 1 + i, sizeof(text) - 1);
			sum += strlen(text);
		}
		qsort(text, 4000, 1, compare);
	}
}

static NAMED void on_fiber(void)
{
	while (has_time())
		leaf();
}

static void run_fiber(void)
{
#ifdef __GLIBC__
	static char stack[1 << 16];
	static ucontext_t fiber, back;

	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	fiber.uc_link = &back;
	makecontext(&fiber, on_fiber, 0);
	swapcontext(&back, &fiber);
#endif
}

static void move_leaf(void)
{
	void *page = (void *)(uintptr_t)leaf, *copy = memcpy(malloc(HUGE_PAGE), page, HUGE_PAGE);

	if (mmap(page, HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
		    page ||
	    mprotect(memcpy(page, copy, HUGE_PAGE), HUGE_PAGE, PROT_READ | PROT_EXEC))
		abort();
	free(copy);
}

int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "libc"))
		in_libc();
	if (!strcmp(argv[1], "fiber"))
		run_fiber();
	if (!strcmp(argv[1], "moved"))
		move_leaf();
	while (has_time() || argc > 2)
		leaf();
	return !sum;
}
