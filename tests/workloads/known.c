// SPDX-License-Identifier: GPL-2.0
#include "tests/workloads/known.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tests/workload.h"

/* Short enough that registers from a later moment than the pc often belong to another call. */
#define LEAF_ITERATIONS 200

/*
 * Each addition waits for the one before, so the time depends neither on the loop's alignment nor on the
 * processor's width. The count must not be 0.
 */
static inline __attribute__((always_inline)) void iterate(unsigned long count)
{
	unsigned long sum = 1;

#if defined(__x86_64__) || defined(__i386__)
	__asm__ volatile("1: add %1, %1; add %1, %1; add %1, %1; add %1, %1; dec %0; jnz 1b"
			 : "+r"(count), "+r"(sum)
			 :
			 : "cc");
#elif defined(__aarch64__)
	__asm__ volatile(
		"1: add %1, %1, %1; add %1, %1, %1; add %1, %1, %1; add %1, %1, %1; subs %0, %0, 1; b.ne 1b"
		: "+r"(count), "+r"(sum)
		:
		: "cc");
#else
	while (count--) {
		sum *= sum;
		__asm__ volatile("" : "+r"(sum));
	}
#endif
}

/* The CPU time at which a workload has run for the seconds in its first argument. */
static u64 cpu_deadline(const struct args *args)
{
	return workload__cpu_time() + (u64)(workload__arg(args, 0, 1) * NSEC_PER_SEC);
}

__keep_name void known_loop(unsigned long nr_iterations)
{
	if (nr_iterations)
		iterate(nr_iterations);
}

WORKLOAD(known_loop, "[iterations]", "run a loop whose instructions are known")
{
	known_loop((unsigned long)workload__arg(args, 0, 1e8));
	return 0;
}

/* A sanitizer would fault on its own record of each page too. */
static __keep_name __attribute__((no_sanitize("address", "thread"))) void known_faults(volatile char *pages,
										       size_t size,
										       size_t page_size)
{
	for (size_t at = 0; at < size; at += page_size)
		pages[at] = 1;
}

WORKLOAD(known_faults, "[pages]", "fault once on each page")
{
	size_t page_size = sysconf(_SC_PAGESIZE), size = (size_t)workload__arg(args, 0, 1000) * page_size;
	char *pages =
		mmap(NULL, size + page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(pages != MAP_FAILED);
	madvise(pages, size, MADV_NOHUGEPAGE);
	known_faults(pages, size, page_size);
	return 0;
}

static __keep_name void known_60(unsigned long unit)
{
	iterate(6 * unit);
}

static __keep_name void known_30(unsigned long unit)
{
	iterate(3 * unit);
}

static __keep_name void known_10(unsigned long unit)
{
	iterate(unit);
}

WORKLOAD(known_shares, "[seconds]", "give 60%, 30% and 10% of the instructions to three functions")
{
	for (u64 deadline = cpu_deadline(args); workload__cpu_time() < deadline;) {
		/* Rounds of one length could fall into step with the samples. */
		unsigned long unit = 50000 + test__random(100000);

		known_60(unit);
		known_30(unit);
		known_10(unit);
	}
	return 0;
}

/* On x86, a function that calls nothing keeps a frame pointer only if it has a variable in memory. */
static __keep_name void known_near(void)
{
	volatile unsigned long count = LEAF_ITERATIONS;

	iterate(count);
}

static __keep_name void known_far(void)
{
	volatile unsigned long count = LEAF_ITERATIONS + 1;

	iterate(count);
}

static __keep_name void known_nest(int depth)
{
	if (depth > 1)
		known_nest(depth - 1);
	else
		known_far();
	KEEP_FRAME();
}

__keep_name void known_calls(unsigned long nr_turns)
{
	while (nr_turns--) {
		known_near();
		known_nest(3);
	}
	KEEP_FRAME();
}

WORKLOAD(known_calls, "[seconds]", "call two short functions in turn, by different paths")
{
	for (u64 deadline = cpu_deadline(args); workload__cpu_time() < deadline;)
		known_calls(5000);
	return 0;
}

/* With an instruction before it, a function's return is not at its start. */
static __keep_name void known_often(void)
{
	__asm__ volatile("nop");
}

static __keep_name void known_seldom(void)
{
	__asm__ volatile("nop; nop");
}

__keep_name void known_branches(unsigned long nr_calls)
{
	for (u32 dice = 1; nr_calls; nr_calls--) {
		dice = (u32)((u64)dice * 1664525 + 1013904223);
		if (dice >> 30)
			known_often();
		else
			known_seldom();
	}
	KEEP_FRAME();
}

WORKLOAD(known_branches, "[seconds]", "call one function three times as often as another")
{
	for (u64 deadline = cpu_deadline(args); workload__cpu_time() < deadline;)
		known_branches(500000);
	return 0;
}

__keep_name void known_loads(const void *start, unsigned long nr_loads)
{
	register const void *const volatile *next = start;

	for (register unsigned long left = nr_loads; left; left--)
		next = *next;
}

WORKLOAD(known_loads, "[seconds]", "follow pointers all over a large buffer")
{
	const size_t nr = KNOWN_BUFFER_SIZE / sizeof(void *);
	const void **buffer = mmap((void *)KNOWN_BUFFER, KNOWN_BUFFER_SIZE, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if ((uintptr_t)buffer != KNOWN_BUFFER)
		return 1;
	for (size_t i = 0; i < nr; i++)
		buffer[i] = &buffer[(i * 1664525 + 1013904223) % nr];
	for (u64 deadline = cpu_deadline(args); workload__cpu_time() < deadline;)
		known_loads(buffer, 1000000);
	return 0;
}
