// SPDX-License-Identifier: GPL-2.0
#include "util/trace/summary.h"

#include <math.h>

/* Durations are counted in 32 buckets for each power of two, so a bucket's middle is off by 1.6% at most. */
#define BUCKET_BITS 5

struct errno_totals {
	int errnum;
	u64 nr;
};

struct call_totals {
	char *name;
	u64 nr_calls, nr_errors;
	VEC(struct errno_totals) errnos;

	/* Of the calls that were timed, in nanoseconds: */
	u64 nr_timed, total, shortest, longest;
	double mean, squared_distances;
	u64_vec buckets;
};

struct thread_totals *summary__new_totals(struct summary *summary, s32 tid)
{
	if (summary->config->mode == SUMMARY_BY_THREAD || !summary->threads.nr) {
		vec__push(&summary->threads, xnew(struct thread_totals));
		vec__last(&summary->threads)->tid = tid;
		vec__last(&summary->threads)->config = summary->config;
	}
	return vec__last(&summary->threads);
}

/* Numbers without names share a struct syscall, so those go by the number. */
static struct call_totals *thread_totals__row(struct thread_totals *totals, const struct call *call)
{
	u64 key = call->syscall->name ? (uintptr_t)call->syscall : (u64)call->number | BIT(63);
	struct call_totals *row = intmap__find(&totals->calls, key);

	if (!row) {
		struct outbuf name = {};

		call__print_name(call, &name);
		row = xnew(struct call_totals);
		row->name = outbuf__detach(&name);
		intmap__set(&totals->calls, key, row);
	}
	return row;
}

static void call_totals__add_error(struct call_totals *row, int errnum)
{
	row->nr_errors++;
	vec__for_each(each, &row->errnos) {
		if (each->errnum == errnum) {
			each->nr++;
			return;
		}
	}
	vec__push(&row->errnos, (struct errno_totals){ errnum, 1 });
}

/* Welford's method, which keeps its precision over any number of calls. */
static void call_totals__add_time(struct call_totals *row, u64 duration)
{
	double distance = (double)duration - row->mean;

	row->shortest = row->nr_timed++ ? min(row->shortest, duration) : duration;
	row->longest = max(row->longest, duration);
	row->total += duration;
	row->mean += distance / (double)row->nr_timed;
	row->squared_distances += distance * ((double)duration - row->mean);
}

static size_t bucket_of(u64 duration)
{
	int shift = max(63 - __builtin_clzll(duration | 1) - BUCKET_BITS, 0);

	return ((size_t)shift << BUCKET_BITS) + (duration >> shift);
}

static u64 middle_of(size_t bucket)
{
	size_t shift = max(bucket >> BUCKET_BITS, 1) - 1;

	return ((bucket - (shift << BUCKET_BITS)) << shift) + BIT(shift) / 2;
}

/* The least duration that this share of the calls do not exceed. */
static u64 call_totals__percentile(const struct call_totals *row, u32 percent)
{
	u64 rank = (row->nr_timed * percent + 99) / 100, seen = 0;

	if (rank == row->nr_timed)
		return row->longest;
	for (size_t i = 0; i < row->buckets.nr; i++) {
		seen += row->buckets.at[i];
		if (seen >= rank)
			return min(max(middle_of(i), row->shortest), row->longest);
	}
	return row->longest;
}

void thread_totals__add_call(struct thread_totals *totals, const struct call *call, const u64 *duration)
{
	struct call_totals *row = thread_totals__row(totals, call);

	row->nr_calls++;
	if (call__errno(call))
		call_totals__add_error(row, call__errno(call));
	if (duration)
		call_totals__add_time(row, *duration);
	if (duration && totals->config->percentiles)
		++*vec__slot(&row->buckets, bucket_of(*duration));
}

static double msec(double nsec)
{
	return nsec / NSEC_PER_MSEC;
}

static int compare_errnos(const void *a, const void *b)
{
	return COMPARE(((const struct errno_totals *)a)->errnum, ((const struct errno_totals *)b)->errnum);
}

/* The column stddev is the standard error of the mean, as a share of the mean. */
static void call_totals__print(struct call_totals *row, const struct summary_config *config, u64 whole,
			       struct outbuf *out)
{
	double nr = (double)row->nr_timed;
	double spread =
		nr > 1 && row->total ? 100 * sqrt(row->squared_distances / (nr - 1) / nr) / row->mean : 0;

	outbuf__printf(out, "   %-15s %8" PRIu64 " %6" PRIu64 " %9.3f %9.3f %9.3f %9.3f %9.2f%%", row->name,
		       row->nr_calls, row->nr_errors, msec((double)row->total), msec((double)row->shortest),
		       msec(row->mean), msec((double)row->longest), spread);
	if (config->percentiles)
		outbuf__printf(out, " %6.2f%% %9.3f %9.3f %9.3f",
			       100.0 * (double)row->total / (double)max(whole, 1),
			       msec((double)call_totals__percentile(row, 50)),
			       msec((double)call_totals__percentile(row, 90)),
			       msec((double)call_totals__percentile(row, 99)));
	outbuf__putc(out, '\n');
	if (!config->errnos)
		return;
	vec__sort(&row->errnos, compare_errnos);
	vec__for_each(each, &row->errnos) {
		outbuf__puts(out, "\t\t\t\t");
		errno__print_name(each->errnum, out);
		outbuf__printf(out, ": %" PRIu64 "\n", each->nr);
	}
}

static int compare_rows(const void *left, const void *right)
{
	const struct call_totals *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(b->total, a->total) ?: strcmp(a->name, b->name);
}

#define RULE "   --------------- --------  ------ -------- --------- --------- ---------     ------"
#define MORE_RULE " ------- --------- --------- ---------"

static void print_table_heading(bool has_more, struct outbuf *out)
{
	outbuf__printf(
		out,
		"\n"
		"   syscall            calls  errors  total       min       avg       max       stddev%s\n"
		"                                     (msec)    (msec)    (msec)    (msec)        (%%)%s\n" RULE
		"%s\n",
		has_more ? "   share       p50       p90       p99" : "",
		has_more ? "      (%)    (msec)    (msec)    (msec)" : "", has_more ? MORE_RULE : "");
}

static void thread_totals__print_table(const struct thread_totals *totals,
				       const struct summary_config *config, struct outbuf *out)
{
	VEC(struct call_totals *) rows __cleanup(vec__exit) = {};
	struct call_totals all = {};

	intmap__for_each(entry, &totals->calls) {
		vec__push(&rows, entry->value);
		all.nr_calls += vec__last(&rows)->nr_calls;
		all.nr_errors += vec__last(&rows)->nr_errors;
		all.total += vec__last(&rows)->total;
	}
	vec__sort(&rows, compare_rows);
	print_table_heading(config->percentiles, out);
	for (size_t i = 0; i < rows.nr && (!config->max_rows || i < config->max_rows); i++)
		call_totals__print(rows.at[i], config, all.total, out);
	if (config->percentiles)
		outbuf__printf(out, RULE MORE_RULE "\n   %-15s %8" PRIu64 " %6" PRIu64 " %9.3f\n", "total",
			       all.nr_calls, all.nr_errors, msec((double)all.total));
	outbuf__puts(out, "\n\n");
}

static void thread_totals__print_heading(const struct thread_totals *totals,
					 const struct summary_config *config, u64 nr_events,
					 struct outbuf *out)
{
	if (config->mode == SUMMARY_TOTAL)
		outbuf__printf(out, " total, %" PRIu64 " events", totals->nr_events);
	else
		outbuf__printf(out, " %s (%d), %" PRIu64 " events, %.1f%%", totals->comm, totals->tid,
			       totals->nr_events, 100.0 * (double)totals->nr_events / (double)nr_events);
	if (totals->nr_major_faults)
		outbuf__printf(out, ", %" PRIu64 " majfaults", totals->nr_major_faults);
	if (totals->nr_minor_faults)
		outbuf__printf(out, ", %" PRIu64 " minfaults", totals->nr_minor_faults);
	if (config->runtimes || totals->runtime)
		outbuf__printf(out, ", %.3f msec", msec((double)totals->runtime));
	outbuf__putc(out, '\n');
}

/* The busiest thread comes last, next to the prompt. */
static int compare_threads(const void *left, const void *right)
{
	const struct thread_totals *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->nr_events, b->nr_events) ?: COMPARE(a->tid, b->tid);
}

void summary__print(struct summary *summary, struct outbuf *out)
{
	u64 nr_events = 0;

	vec__for_each(totals, &summary->threads)
		nr_events += (*totals)->nr_events;
	vec__sort(&summary->threads, compare_threads);
	outbuf__puts(out, "\n Summary of events:\n\n");
	vec__for_each(totals, &summary->threads) {
		if (!(*totals)->nr_events && !(*totals)->runtime)
			continue;
		thread_totals__print_heading(*totals, summary->config, max(nr_events, 1), out);
		if ((*totals)->calls.nr)
			thread_totals__print_table(*totals, summary->config, out);
	}
}

void summary__exit(struct summary *summary)
{
	vec__for_each(totals, &summary->threads) {
		intmap__for_each(entry, &(*totals)->calls) {
			struct call_totals *row = entry->value;

			vec__exit(&row->errnos);
			vec__exit(&row->buckets);
			free(row->name);
			free(row);
		}
		intmap__exit(&(*totals)->calls);
		free(*totals);
	}
	vec__exit(&summary->threads);
}
