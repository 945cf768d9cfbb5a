// SPDX-License-Identifier: GPL-2.0
#include "util/sched/histogram.h"

#define LAST_BUCKET (NR_HISTOGRAM_BUCKETS - 1)
#define LINEAR_STEP_USEC 100
#define LABEL_WIDTH 16
#define BAR_WIDTH 40
#define RULE " -------------------------------------------------------------------\n"

void histogram__add(struct histogram *histogram, u64 nsec)
{
	u64 usec = nsec / NSEC_PER_USEC, bucket = usec / LINEAR_STEP_USEC;

	if (histogram->mode == HISTOGRAM_LOG)
		bucket = usec ? 64 - __builtin_clzll(usec) : 0;
	histogram->counts[min(bucket, LAST_BUCKET)]++;
	histogram->total++;
}

/* Here a millisecond is 1024 microseconds. */
static void put_log_label(u32 bucket, struct outbuf *out)
{
	if (!bucket)
		outbuf__puts(out, "< 1 us");
	else if (bucket <= 10)
		outbuf__printf(out, "%u - %u us", 1U << (bucket - 1), 1U << bucket);
	else if (bucket < LAST_BUCKET)
		outbuf__printf(out, "%u - %u ms", 1U << (bucket - 11), 1U << (bucket - 10));
	else
		outbuf__puts(out, ">= 1.05 s");
}

static void put_linear_label(u32 bucket, struct outbuf *out)
{
	u32 low = bucket * LINEAR_STEP_USEC, high = low + LINEAR_STEP_USEC;

	if (!bucket)
		outbuf__printf(out, "< %u us", high);
	else if (low < 1000)
		outbuf__printf(out, "%u - %u us", low, high);
	else if (bucket < LAST_BUCKET)
		outbuf__printf(out, "%.1f - %.1f ms", low / 1e3, high / 1e3);
	else
		outbuf__printf(out, ">= %.1f ms", low / 1e3);
}

void histogram__print(const struct histogram *histogram, struct outbuf *out)
{
	outbuf__printf(
		out,
		"\n CPU Wait Latency Distribution Histogram (between snapshots) (total samples: %" PRIu64
		")\n" RULE "  Latency Range    |      Count |    Pct | Histogram Graph\n" RULE,
		histogram->total);
	for (u32 bucket = 0; bucket < NR_HISTOGRAM_BUCKETS; bucket++) {
		struct outbuf label __outbuf = {};
		u64 count = histogram->counts[bucket];

		if (!count)
			continue;
		(histogram->mode == HISTOGRAM_LOG ? put_log_label : put_linear_label)(bucket, &label);
		outbuf__printf(out, "  %-*s | %10" PRIu64 " | %5.1f%% | ", LABEL_WIDTH, outbuf__str(&label),
			       count, 100.0 * count / histogram->total);
		outbuf__repeat(out, '#', (s64)max(BAR_WIDTH * count / histogram->total, 1));
		outbuf__putc(out, '\n');
	}
	outbuf__puts(out, RULE);
}
