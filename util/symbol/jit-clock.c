// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/jit-clock.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/clock.h"
#include "lib/escape.h"
#include "lib/file.h"
#include "util/event/ring.h"

#define NR_TRIES 5
#define THREAD_NAME_SIZE 16

/* Some JITs fill their header from yet another clock. */
#define MAX_HEADER_LEAD (10 * NSEC_PER_SEC)

static u64 read_cycles(void)
{
	u64 cycles = 0;

#if defined(__x86_64__) || defined(__i386__)
	cycles = __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
	asm volatile("mrs %0, cntvct_el0" : "=r"(cycles));
#endif
	return cycles;
}

struct stamp_sink {
	struct record_sink sink;
	u64 time;
};

/* The time is all of the sample id, and so ends the record. */
static struct error *keep_time(struct record_sink *sink, const void *records, size_t size)
{
	container_of(sink, struct stamp_sink, sink)->time =
		load_u64((const u8 *)records + size - sizeof(u64), 0);
	return NULL;
}

/* Renames this thread to the name that it has, which the kernel notes with the time. Returns the doubt. */
static u64 clock_reading__try(struct clock_reading *reading, struct ring *ring)
{
	struct stamp_sink stamp = { .sink.deliver = keep_time };
	char name[THREAD_NAME_SIZE] = "";
	u64 cycles, before, took, drained = 0;

	prctl(PR_GET_NAME, name);
	cycles = read_cycles();
	before = clock__now();
	prctl(PR_SET_NAME, name);
	took = clock__now() - before;
	reading->cycles = cycles + (read_cycles() - cycles) / 2;
	reading->monotonic = before + took / 2;

	error__discard(ring__drain(ring, &stamp.sink, &drained));
	reading->recording = stamp.time;
	return stamp.time ? took : UINT64_MAX;
}

/* No call reads the default clock of events, and few machines can convert to it from the CPU's counter. */
bool clock_reading__take(struct clock_reading *reading, const struct evsel *evsel)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME,
		.sample_id_all = 1,
		.comm = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.use_clockid = evsel->attr.use_clockid,
		.clockid = evsel->attr.clockid,
	};
	int fd __close = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	u64 least_doubt = UINT64_MAX;
	struct ring ring = {};

	if (fd < 0 || ring__map(&ring, fd, getpagesize()))
		return false;
	for (int i = 0; i < NR_TRIES; i++) {
		struct clock_reading candidate;
		u64 doubt = clock_reading__try(&candidate, &ring);

		if (doubt < least_doubt)
			*reading = candidate;
		least_doubt = min(least_doubt, doubt);
	}
	ring__unmap(&ring);
	return least_doubt != UINT64_MAX;
}

/* A JIT writes the header, maps the file and starts to compile, all at about the same time. */
static struct clock_reading guess_reading(const struct jit_dump *dump, u64 announced)
{
	u64 first = dump->placements.nr ? dump->placements.at[0].time : dump->start_time;

	if (first - dump->start_time < MAX_HEADER_LEAD)
		first = dump->start_time;
	return announced ? (struct clock_reading){ announced, first, first } : (struct clock_reading){};
}

void jit_clock__init(struct jit_clock *clock, const struct jit_files *files, const struct jit_dump *dump,
		     const struct evsel *evsel, u64 announced)
{
	struct outbuf saved __outbuf = {};
	struct clock_reading now;
	struct cursor in;

	*clock = (struct jit_clock){ .counts_cycles = dump->counts_cycles };
	if (!dump->counts_cycles && evsel->attr.use_clockid && evsel->attr.clockid == CLOCK_MONOTONIC) {
		vec__add(&clock->readings);
	} else if (files->is_live && !dump->counts_cycles && clock_reading__take(&now, evsel)) {
		vec__push(&clock->readings, now);
	} else if (jit_files__read_saved(files, &(struct jit_file_id){ JIT_FILE_CLOCKS }, &saved)) {
		for (in = cursor__over(saved.data, saved.len);
		     cursor__left(&in) >= sizeof(struct clock_reading);)
			cursor__copy(&in, vec__add(&clock->readings), sizeof(struct clock_reading));
	}

	clock->is_guessed = !clock->readings.nr || !evsel__samples(evsel, PERF_SAMPLE_TIME);
	if (!clock->readings.nr)
		vec__push(&clock->readings, guess_reading(dump, announced));
}

void jit_clock__exit(struct jit_clock *clock)
{
	vec__exit(&clock->readings);
}

static u64 jit_clock__time_of(const struct jit_clock *clock, size_t reading)
{
	return clock->counts_cycles ? clock->readings.at[reading].cycles :
				      clock->readings.at[reading].monotonic;
}

/* Clocks drift apart, so this follows the line through the two nearest readings. */
u64 jit_clock__to_recording(const struct jit_clock *clock, u64 time)
{
	const struct clock_reading *at = clock->readings.at;
	size_t low = 0, high = clock->readings.nr - 1;
	double rate = 1, shift;
	u64 span;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(jit_clock__time_of(clock, middle) <= time ? &low : &high) = middle;
	}
	span = jit_clock__time_of(clock, high) - jit_clock__time_of(clock, low);
	if (span)
		rate = (double)(at[high].recording - at[low].recording) / (double)span;

	shift = rate * (double)(s64)(time - jit_clock__time_of(clock, low));
	if (shift <= -(double)min(at[low].recording, (u64)INT64_MAX))
		return 0;
	return shift < (double)INT64_MAX ? at[low].recording + (s64)shift : UINT64_MAX;
}

struct error *jit_clock__explain_guess(const char *dump_path)
{
	char *path __free = escape__dup(dump_path);

	return error__hint(
		error__new(
			"%s does not share a clock with the recording, so when its code replaced other code is guessed",
			path),
		"Record to a file with this perf, or with -k monotonic.");
}
