/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Spans: the time between two events that belong together.
 *
 * A function is entered and left, a lock is asked for and got, an interrupt is raised and handled. The
 * commands that ask about these all pair such events, add the spans up by some key, and print a table:
 *
 *	latency/	the calls of a program's functions
 *	lock/		the kernel's locks, and a program's
 *	kernel/		kwork, kmem and ftrace
 *
 * Each is a table of handlers (handlers.h), which a session feeds from a recording or from a live run
 * (live.h). This header has the sums and the histogram that they share, and stacks.h prints their stacks.
 */
#pragma once

#include "lib/outbuf.h"
#include "lib/vec.h"

/* In nanoseconds. A zeroed sum is empty. */
struct span_sum {
	u64 count, total, min, max;
};

static inline void span_sum__merge(struct span_sum *sum, const struct span_sum *other)
{
	sum->min = sum->count ? min(sum->min, other->min) : other->min;
	sum->max = max(sum->max, other->max);
	sum->count += other->count;
	sum->total += other->total;
}

static inline void span_sum__add(struct span_sum *sum, u64 nsec)
{
	span_sum__merge(sum, &(struct span_sum){ 1, nsec, nsec, nsec });
}

enum span_measure { SPAN_COUNT, SPAN_TOTAL, SPAN_AVERAGE, SPAN_MAX, SPAN_MIN };

u64 span_sum__measure(const struct span_sum *sum, enum span_measure measure);

/* Keeps any number of spans, each to within 0.4%, for their percentiles. Starts zeroed. */
struct span_distribution {
	struct span_sum sum;
	u64_vec counts;
};

void span_distribution__add(struct span_distribution *distribution, u64 nsec);
void span_distribution__exit(struct span_distribution *distribution);

/* The least span that this share of them does not exceed. */
u64 span_distribution__percentile(const struct span_distribution *distribution, u32 percent);

#define NR_POWER_BUCKETS 22

/* The buckets double in width, unless there is a `step`. All zero counts microseconds. */
struct span_histogram {
	bool in_nsec;
	u32 step, low, high; /* in that unit; the first bucket ends at `low`, and the last starts at `high` */
	enum { SHOW_ALL_BUCKETS, SHOW_FILLED_BUCKETS, SHOW_FILLED_RANGE } shows;
	u64_vec counts;
};

void span_histogram__add(struct span_histogram *histogram, u64 nsec);
void span_histogram__print(const struct span_histogram *histogram, struct outbuf *out);
void span_histogram__exit(struct span_histogram *histogram);

/*
 * As in "403.2 ms", with four digits; or with two decimals, as upstream's tables have it. Both align right.
 */
void outbuf__duration(struct outbuf *out, u64 nsec, int width);
void outbuf__duration_in_hundredths(struct outbuf *out, u64 nsec, int width);
