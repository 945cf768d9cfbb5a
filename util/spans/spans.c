// SPDX-License-Identifier: GPL-2.0
#include "util/spans/spans.h"

/* Each power of two is divided into 2^7 parts. */
#define PRECISION_BITS 7
#define BAR_WIDTH 46

u64 span_sum__measure(const struct span_sum *sum, enum span_measure measure)
{
	const u64 values[] = { [SPAN_COUNT] = sum->count,
			       [SPAN_TOTAL] = sum->total,
			       [SPAN_AVERAGE] = sum->count ? sum->total / sum->count : 0,
			       [SPAN_MAX] = sum->max,
			       [SPAN_MIN] = sum->min };

	return values[measure];
}

void span_distribution__add(struct span_distribution *distribution, u64 nsec)
{
	int shift = max(63 - __builtin_clzll(nsec | 1) - PRECISION_BITS, 0);

	++*vec__slot(&distribution->counts, ((u64)shift << PRECISION_BITS) + (nsec >> shift));
	span_sum__add(&distribution->sum, nsec);
}

void span_distribution__exit(struct span_distribution *distribution)
{
	vec__exit(&distribution->counts);
}

u64 span_distribution__percentile(const struct span_distribution *distribution, u32 percent)
{
	const struct span_sum *sum = &distribution->sum;
	u64 rank = (sum->count * percent + 99) / 100, seen = 0;

	for (size_t i = 0; i < distribution->counts.nr && rank < sum->count; i++) {
		int shift = max((int)(i >> PRECISION_BITS) - 1, 0);
		u64 middle = ((i - ((u64)shift << PRECISION_BITS)) << shift) + (BIT(shift) >> 1);

		seen += distribution->counts.at[i];
		if (seen >= rank)
			return min(max(middle, sum->min), sum->max);
	}
	return sum->max;
}

static size_t span_histogram__last(const struct span_histogram *histogram)
{
	if (!histogram->step || !histogram->high)
		return NR_POWER_BUCKETS - 1;
	return (histogram->high - histogram->low + histogram->step - 1) / histogram->step + 1;
}

/* Where a bucket after the first starts. */
static u64 span_histogram__start(const struct span_histogram *histogram, size_t bucket)
{
	u64 start = histogram->low + (u64)(bucket - 1) * histogram->step;

	return !histogram->step ? BIT(bucket - 1) :
	       histogram->high	? min(start, (u64)histogram->high) :
				  start;
}

void span_histogram__add(struct span_histogram *histogram, u64 nsec)
{
	u64 value = histogram->in_nsec ? nsec : nsec / NSEC_PER_USEC, last = span_histogram__last(histogram),
	    bucket;

	if (value >= span_histogram__start(histogram, last))
		bucket = last;
	else if (histogram->step)
		bucket = value < histogram->low ? 0 : (value - histogram->low) / histogram->step + 1;
	else
		bucket = value ? 64 - __builtin_clzll(value) : 0;
	++*vec__slot(&histogram->counts, bucket);
}

/* Where the buckets double, a millisecond is 1024 microseconds. */
static void span_histogram__put_label(const struct span_histogram *histogram, size_t bucket,
				      struct outbuf *out)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	u64 start = bucket ? span_histogram__start(histogram, bucket) : 0,
	    end = span_histogram__start(histogram, bucket + 1);
	const char *const *unit = &units[!histogram->in_nsec];
	bool is_last = bucket == span_histogram__last(histogram);

	for (; !histogram->step && start >= KB; unit++) {
		start /= KB;
		end /= KB;
	}
	if (histogram->step && start >= 1000 && is_last)
		outbuf__printf(out, "  %4.2f - %-4s %s", start / 1e3, "...", unit[1]);
	else if (histogram->step && start >= 1000)
		outbuf__printf(out, "  %4.2f - %4.2f %s", start / 1e3, end / 1e3, unit[1]);
	else if (is_last)
		outbuf__printf(out, "  %4" PRIu64 " - %-4s %-2s", start, "...", *unit);
	else
		outbuf__printf(out, "  %4" PRIu64 " - %4" PRIu64 " %s", start, end, *unit);
}

void span_histogram__print(const struct span_histogram *histogram, struct outbuf *out)
{
	const u64_vec *counts = &histogram->counts;
	u64 total = 0, seen = 0;

	vec__for_each(count, counts)
		total += *count;
	outbuf__printf(out, "#   DURATION     |      COUNT | %-*s |\n", BAR_WIDTH, "GRAPH");
	for (size_t bucket = 0; bucket <= span_histogram__last(histogram); bucket++) {
		u64 count = bucket < counts->nr ? counts->at[bucket] : 0;
		s64 bar = total ? (s64)(BAR_WIDTH * count / total) : 0;

		seen += count;
		if (!count && (histogram->shows == SHOW_FILLED_BUCKETS ||
			       (histogram->shows == SHOW_FILLED_RANGE && (!seen || seen == total))))
			continue;
		if (count && !bar && histogram->shows == SHOW_FILLED_RANGE)
			bar = 1;
		span_histogram__put_label(histogram, bucket, out);
		outbuf__printf(out, " | %10" PRIu64 " | ", count);
		outbuf__repeat(out, '#', bar);
		outbuf__repeat(out, ' ', BAR_WIDTH - bar);
		outbuf__puts(out, " |\n");
	}
}

void span_histogram__exit(struct span_histogram *histogram)
{
	vec__exit(&histogram->counts);
}

static const struct time_unit {
	u64 nsec;
	const char *name;
} time_units[] = { { 3600 * NSEC_PER_SEC, "h" }, { 60 * NSEC_PER_SEC, "m" }, { NSEC_PER_SEC, "s" },
		   { NSEC_PER_MSEC, "ms" },	 { NSEC_PER_USEC, "us" },    { 1, "ns" } };

static const struct time_unit *time_unit__for(u64 nsec, u64 largest)
{
	const struct time_unit *unit = time_units;

	while (unit->nsec > 1 && (unit->nsec > nsec || unit->nsec > largest))
		unit++;
	return unit;
}

void outbuf__duration(struct outbuf *out, u64 nsec, int width)
{
	const struct time_unit *unit = time_unit__for(nsec, NSEC_PER_SEC);
	double value = (double)nsec / (double)unit->nsec;
	int decimals = unit->nsec == 1 ? 0 : 1 + (value < 100) + (value < 10);

	outbuf__printf(out, "%*.*f %s", max(width - 1 - (int)strlen(unit->name), 0), decimals, value,
		       unit->name);
}

void outbuf__duration_in_hundredths(struct outbuf *out, u64 nsec, int width)
{
	const struct time_unit *unit = time_unit__for(nsec, UINT64_MAX);

	/* In single precision, a half such as 8.645 us is rounded the way that upstream's is. */
	outbuf__printf(out, "%*.*f %-2s", width - 3, unit->nsec == 1 ? 0 : 2, (float)nsec / (float)unit->nsec,
		       unit->name);
}
