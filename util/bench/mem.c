// SPDX-License-Identifier: GPL-2.0
/* perf bench mem: how fast memory is copied, filled and mapped. */
#include <errno.h>
#include <sys/mman.h>

#include "lib/clock.h"
#include "lib/compat.h"
#include "lib/estimate.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/bench/bench.h"
#include "util/bench/tasks.h"
#include "util/event/abi.h"

#define SMALL_PAGE_SIZE (4 * KB)

struct mem_args {
	const char *function, *size_text;
	u64 size, chunk, page_size;
	u32 nr_loops, nr_threads, seed;
	bool counts_cycles;
};

struct mem_function {
	const char *name, *description;
	void (*copy)(void *to, const void *from, size_t size); /* one that fills ignores `from` */
	int map_flags;					       /* for one that maps */
};

/* One thread's measurement. */
struct mem_trial {
	const struct mem_args *args;
	const struct mem_function *function;
	int cycles_fd;
	u64 cost; /* in nanoseconds or in cycles */
	struct error *error;
};

/* ---- The functions ---- */

static void copy_by_library(void *to, const void *from, size_t size)
{
	memcpy(to, from, size);
}

static void fill_by_library(void *to, const void *from __maybe_unused, size_t size)
{
	memset(to, 1, size);
}

#ifdef __x86_64__

typedef volatile u64 __attribute__((aligned(1), may_alias)) any_word;

static void copy_by_words(void *to, const void *from, size_t size)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < size / sizeof(u64); i++)
		((any_word *)to)[i] = ((const any_word *)from)[i];
	memcpy((u8 *)to + ALIGN_DOWN(size, sizeof(u64)), (const u8 *)from + ALIGN_DOWN(size, sizeof(u64)),
	       size % sizeof(u64));
}

static void fill_by_words(void *to, const void *from __maybe_unused, size_t size)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < size / sizeof(u64); i++)
		((any_word *)to)[i] = 0x0101010101010101;
	memset((u8 *)to + ALIGN_DOWN(size, sizeof(u64)), 1, size % sizeof(u64));
}

static void copy_by_movsq(void *to, const void *from, size_t size)
{
	size_t nr_words = size / sizeof(u64);

	__asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(nr_words) : : "memory");
	memcpy(to, from, size % sizeof(u64));
}

static void fill_by_stosq(void *to, const void *from __maybe_unused, size_t size)
{
	size_t nr_words = size / sizeof(u64);

	__asm__ volatile("rep stosq" : "+D"(to), "+c"(nr_words) : "a"(0x0101010101010101) : "memory");
	memset(to, 1, size % sizeof(u64));
}

#endif

static const struct mem_function copy_functions[] = {
	{ "default", "Default memcpy() provided by glibc", copy_by_library },
#ifdef __x86_64__
	{ "x86-64-unrolled", "an unrolled loop over words", copy_by_words },
	{ "x86-64-movsq", "the instruction rep movsq", copy_by_movsq },
#endif
	{},
};

static const struct mem_function fill_functions[] = {
	{ "default", "Default memset() provided by glibc", fill_by_library },
#ifdef __x86_64__
	{ "x86-64-unrolled", "an unrolled loop over words", fill_by_words },
	{ "x86-64-stosq", "the instruction rep stosq", fill_by_stosq },
#endif
	{},
};

static const struct mem_function map_functions[] = {
	{ "demand", "Demand loaded mmap()" },
	{ "populate", "Eagerly populated mmap()", .map_flags = MAP_POPULATE },
	{},
};

/* ---- Measuring ---- */

struct mem_buffer {
	u8 *data;
	size_t size;
};

static struct error *mem_buffer__map(struct mem_buffer *buffer, const struct mem_args *args, int flags)
{
	size_t size = ALIGN_DOWN(args->size + args->page_size - 1, args->page_size);
	void *data;

	if (args->page_size != SMALL_PAGE_SIZE)
		flags |= MAP_HUGETLB | __builtin_ctzll(args->page_size) << MAP_HUGE_SHIFT;
	data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
	if (data == MAP_FAILED) {
		struct error *err = error__from_errno(errno, "cannot map %s", args->size_text);

		return flags & MAP_HUGETLB ?
			       error__hint(err, "Huge pages must be reserved, in /sys/kernel/mm/hugepages.") :
			       err;
	}
	*buffer = (struct mem_buffer){ data, size };
	return NULL;
}

static void mem_buffer__exit(struct mem_buffer *buffer)
{
	if (buffer->data)
		munmap(buffer->data, buffer->size);
}

static u64 mem_trial__now(const struct mem_trial *trial)
{
	u64 cycles;

	if (trial->cycles_fd < 0)
		return clock__now();
	return read(trial->cycles_fd, &cycles, sizeof(cycles)) == sizeof(cycles) ? cycles : 0;
}

/* Page faults are kept out of the time. */
static struct error *mem_trial__copy(struct mem_trial *trial)
{
	struct mem_buffer to __cleanup(mem_buffer__exit) = {}, from __cleanup(mem_buffer__exit) = {};
	const struct mem_args *args = trial->args;
	u64 chunk = args->chunk ?: args->size, start;

	TRY(mem_buffer__map(&to, args, MAP_POPULATE));
	TRY(mem_buffer__map(&from, args, MAP_POPULATE));
	trial->function->copy(to.data, from.data, args->size);

	start = mem_trial__now(trial);
	for (u32 i = 0; i < args->nr_loops; i++) {
		for (u64 done = 0; done < args->size; done += chunk)
			trial->function->copy(to.data + done, from.data + done,
					      min(chunk, args->size - done));
	}
	trial->cost = mem_trial__now(trial) - start;
	return NULL;
}

/* Each loop maps the memory and touches every page. Unmapping is not timed. */
static struct error *mem_trial__map(struct mem_trial *trial)
{
	const struct mem_args *args = trial->args;
	unsigned int seed = args->seed;

	for (u32 i = 0; i < args->nr_loops; i++) {
		struct mem_buffer buffer __cleanup(mem_buffer__exit) = {};
		u64 start = mem_trial__now(trial);

		TRY(mem_buffer__map(&buffer, args, trial->function->map_flags));
		for (u64 page = 0; page < buffer.size; page += args->page_size)
			((volatile u8 *)
				 buffer.data)[page + (args->seed ? rand_r(&seed) % args->page_size : 0)] = 1;
		trial->cost += mem_trial__now(trial) - start;
	}
	return NULL;
}

static struct error *mem_trial__measure(struct mem_trial *trial)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_HW_CPU_CYCLES };
	int fd __close = -1;

	if (trial->args->counts_cycles) {
		/* Copying stays in user space, which an ordinary user may count. */
		attr.exclude_kernel = trial->function->copy != NULL;
		fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
		if (fd < 0)
			return error__hint(error__from_errno(errno, "cannot count cycles"),
					   "Leave --cycles out, to measure time.");
	}
	trial->cycles_fd = fd;
	return trial->function->copy ? mem_trial__copy(trial) : mem_trial__map(trial);
}

static int run_trial(void *context)
{
	struct mem_trial *trial = context;

	trial->error = mem_trial__measure(trial);
	return 0;
}

/* Adds each thread's cycles for a byte, or its bytes in a second. */
static struct error *measure(const struct mem_args *args, const struct mem_function *function,
			     struct mean *results)
{
	struct mem_trial *trials __free = xcalloc(args->nr_threads, sizeof(*trials));
	struct bench_tasks tasks __cleanup(bench_tasks__exit) = {};
	double nr_bytes = (double)args->size * args->nr_loops;
	struct error *err;

	for (u32 i = 0; i < args->nr_threads; i++) {
		trials[i] = (struct mem_trial){ .args = args, .function = function };
		TRY(bench_tasks__add(&tasks, run_trial, &trials[i]));
	}
	bench_tasks__start(&tasks);
	err = bench_tasks__wait(&tasks, NULL);
	for (u32 i = 0; i < args->nr_threads; i++) {
		double cost = (double)max(trials[i].cost, 1);

		err = error__first(err, trials[i].error);
		mean__add(results, args->counts_cycles ? cost / nr_bytes : nr_bytes * NSEC_PER_SEC / cost);
	}
	return err;
}

/* ---- The commands ---- */

static void print_result(const struct bench_run *run, const struct mem_args *args, const struct mean *results)
{
	static const char *const units[] = { "bytes/sec", "KB/sec", "MB/sec", "GB/sec" };
	double value = results->value;
	size_t unit = 0;

	if (run->is_simple) {
		outbuf__printf(run->out, "%f\n", value);
		return;
	}
	for (; !args->counts_cycles && value >= KB && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= KB;
	outbuf__printf(run->out, "# Copying %s bytes ...\n\n %14f %s", args->size_text, value,
		       args->counts_cycles ? "cycles/byte" : units[unit]);
	if (args->nr_threads > 1)
		outbuf__printf(run->out, "/thread\t( +- %6.2f%% )", mean__error_percent(results));
	outbuf__putc(run->out, '\n');
}

static struct error *mem_args__check(struct mem_args *args)
{
	if (!text__to_size(args->size_text, &args->size) || !args->size || args->size > SIZE_MAX / 2)
		return error__usage("'%s' is not a size, such as 64KB", args->size_text);
	if (args->chunk > args->size)
		return error__usage("--chunk is larger than --size");
	if (args->page_size != SMALL_PAGE_SIZE && args->page_size != 2 * MB && args->page_size != 1024 * MB)
		return error__usage("--page is 4KB, 2MB or 1GB");
	return NULL;
}

static struct error *run_functions(struct bench_run *run, const struct option *options,
				   const struct mem_function *functions)
{
	struct mem_args args = { .function = "all",
				 .size_text = "1MB",
				 .page_size = SMALL_PAGE_SIZE,
				 .nr_loops = 1,
				 .nr_threads = 1 };
	bool is_known = false;

	TRY(bench_run__parse(run, options, &args));
	TRY(mem_args__check(&args));
	if (text__equals(args.function, "help")) {
		outbuf__puts(run->out, "Available functions:\n");
		for (const struct mem_function *function = functions; function->name; function++)
			outbuf__printf(run->out, "\t%s ... %s\n", function->name, function->description);
		return NULL;
	}
	for (const struct mem_function *function = functions; function->name; function++) {
		struct mean results = {};

		if (!text__equals(args.function, "all") && !text__equals(args.function, function->name))
			continue;
		is_known = true;
		TRY(measure(&args, function, &results));
		outbuf__printf(run->out, "# function '%s' (%s)\n", function->name, function->description);
		print_result(run, &args, &results);
	}
	if (!is_known)
		return error__hint(error__usage("there is no function '%s'", args.function),
				   "'--function help' lists them.");
	return NULL;
}

#define OPTION_STRUCT struct mem_args
#define SHARED_OPTIONS                                                                                      \
	OPT_BOOL('c', "cycles", counts_cycles, "count cycles, and not time"),                               \
		OPT_STRING('f', "function", function, "name", "run only this function; 'help' lists them"), \
		OPT_POSITIVE('l', "nr_loops", nr_loops, "go over the memory this often (default: 1)"),      \
		OPT_SIZE('p', "page", page_size, "size", "use pages of 4KB (the default), 2MB or 1GB"),     \
		OPT_STRING('s', "size", size_text, "size", "use this much memory (default: 1MB)")

static const struct option copy_options[] = {
	SHARED_OPTIONS,
	OPT_SIZE('k', "chunk", chunk, "size", "give each call this much, and not all of it"),
	OPT_END(),
};

static const struct option map_options[] = {
	SHARED_OPTIONS,
	OPT_U32('r', "randomize", seed, "seed", "touch each page at a random offset"),
	OPT_POSITIVE('t', "threads", nr_threads, "run this many threads at once (default: 1)"),
	OPT_END(),
};

static struct error *bench_memcpy(struct bench_run *run)
{
	return run_functions(run, copy_options, copy_functions);
}

static struct error *bench_memset(struct bench_run *run)
{
	return run_functions(run, copy_options, fill_functions);
}

static struct error *bench_mmap(struct bench_run *run)
{
	return run_functions(run, map_options, map_functions);
}

const struct benchmark mem_benchmarks[] = {
	{ "memcpy", "Copying memory", bench_memcpy },
	{ "memset", "Filling memory", bench_memset },
	{ "mmap", "Mapping memory, and touching each page", bench_mmap },
	{ "find_bit" },
	{},
};
