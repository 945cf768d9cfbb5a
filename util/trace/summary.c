// SPDX-License-Identifier: GPL-2.0
#include "util/trace/summary.h"

#include <math.h>

struct errno_tally {
	int errnum;
	u64 nr;
};

struct call_tally {
	char *name;
	u64 nr_calls, nr_errors;
	VEC(struct errno_tally) errnos;

	/* Of the calls that were timed, in nanoseconds: */
	u64 nr_timed, total, shortest, longest;
	double mean, squared_distances;
};

struct tally *summary__new_tally(struct summary *summary, s32 tid)
{
	if (summary->config->mode == SUMMARY_BY_THREAD || !summary->tallies.nr) {
		vec__push(&summary->tallies, xnew(struct tally));
		vec__last(&summary->tallies)->tid = tid;
	}
	return vec__last(&summary->tallies);
}

/* Numbers without names share a struct syscall, so those go by the number. */
static struct call_tally *tally__row(struct tally *tally, const struct call *call)
{
	u64 key = call->syscall->name ? (uintptr_t)call->syscall : (u64)call->number | BIT(63);
	struct call_tally *row = intmap__find(&tally->calls, key);

	if (!row) {
		struct outbuf name = {};

		call__print_name(call, &name);
		row = xnew(struct call_tally);
		row->name = outbuf__detach(&name);
		intmap__set(&tally->calls, key, row);
	}
	return row;
}

static void call_tally__add_error(struct call_tally *row, int errnum)
{
	row->nr_errors++;
	vec__for_each(each, &row->errnos) {
		if (each->errnum == errnum) {
			each->nr++;
			return;
		}
	}
	vec__push(&row->errnos, (struct errno_tally){ errnum, 1 });
}

/* Welford's method, which keeps its precision over any number of calls. */
static void call_tally__add_time(struct call_tally *row, u64 duration)
{
	double distance = (double)duration - row->mean;

	row->shortest = row->nr_timed++ ? min(row->shortest, duration) : duration;
	row->longest = max(row->longest, duration);
	row->total += duration;
	row->mean += distance / (double)row->nr_timed;
	row->squared_distances += distance * ((double)duration - row->mean);
}

void tally__add_call(struct tally *tally, const struct call *call, const u64 *duration)
{
	struct call_tally *row = tally__row(tally, call);

	row->nr_calls++;
	if (call__errno(call))
		call_tally__add_error(row, call__errno(call));
	if (duration)
		call_tally__add_time(row, *duration);
}

static double msec(double nsec)
{
	return nsec / NSEC_PER_MSEC;
}

static int compare_errnos(const void *a, const void *b)
{
	return COMPARE(((const struct errno_tally *)a)->errnum, ((const struct errno_tally *)b)->errnum);
}

/* The last column is the standard error of the mean, as a share of the mean. */
static void call_tally__print(struct call_tally *row, bool with_errnos, struct outbuf *out)
{
	double nr = (double)row->nr_timed;
	double spread =
		nr > 1 && row->total ? 100 * sqrt(row->squared_distances / (nr - 1) / nr) / row->mean : 0;

	outbuf__printf(out, "   %-15s %8" PRIu64 " %6" PRIu64 " %9.3f %9.3f %9.3f %9.3f %9.2f%%\n", row->name,
		       row->nr_calls, row->nr_errors, msec((double)row->total), msec((double)row->shortest),
		       msec(row->mean), msec((double)row->longest), spread);
	if (!with_errnos)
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
	const struct call_tally *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(b->total, a->total) ?: strcmp(a->name, b->name);
}

static void tally__print_table(const struct tally *tally, const struct summary_config *config,
			       struct outbuf *out)
{
	VEC(struct call_tally *) rows __cleanup(vec__exit) = {};

	intmap__for_each(entry, &tally->calls)
		vec__push(&rows, entry->value);
	vec__sort(&rows, compare_rows);
	outbuf__puts(
		out,
		"\n"
		"   syscall            calls  errors  total       min       avg       max       stddev\n"
		"                                     (msec)    (msec)    (msec)    (msec)        (%)\n"
		"   --------------- --------  ------ -------- --------- --------- ---------     ------\n");
	for (size_t i = 0; i < rows.nr && (!config->max_rows || i < config->max_rows); i++)
		call_tally__print(rows.at[i], config->errnos, out);
	outbuf__puts(out, "\n\n");
}

static void tally__print_heading(const struct tally *tally, const struct summary_config *config,
				 u64 nr_events, struct outbuf *out)
{
	if (config->mode == SUMMARY_TOTAL)
		outbuf__printf(out, " total, %" PRIu64 " events", tally->nr_events);
	else
		outbuf__printf(out, " %s (%d), %" PRIu64 " events, %.1f%%", tally->comm, tally->tid,
			       tally->nr_events, 100.0 * (double)tally->nr_events / (double)nr_events);
	if (tally->nr_major_faults)
		outbuf__printf(out, ", %" PRIu64 " majfaults", tally->nr_major_faults);
	if (tally->nr_minor_faults)
		outbuf__printf(out, ", %" PRIu64 " minfaults", tally->nr_minor_faults);
	if (config->runtimes || tally->runtime)
		outbuf__printf(out, ", %.3f msec", msec((double)tally->runtime));
	outbuf__putc(out, '\n');
}

/* The busiest thread comes last, next to the prompt. */
static int compare_tallies(const void *left, const void *right)
{
	const struct tally *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->nr_events, b->nr_events) ?: COMPARE(a->tid, b->tid);
}

void summary__print(struct summary *summary, struct outbuf *out)
{
	u64 nr_events = 0;

	vec__for_each(tally, &summary->tallies)
		nr_events += (*tally)->nr_events;
	vec__sort(&summary->tallies, compare_tallies);
	outbuf__puts(out, "\n Summary of events:\n\n");
	vec__for_each(tally, &summary->tallies) {
		if (!(*tally)->nr_events && !(*tally)->runtime)
			continue;
		tally__print_heading(*tally, summary->config, max(nr_events, 1), out);
		if ((*tally)->calls.nr)
			tally__print_table(*tally, summary->config, out);
	}
}

void summary__exit(struct summary *summary)
{
	vec__for_each(tally, &summary->tallies) {
		intmap__for_each(entry, &(*tally)->calls) {
			struct call_tally *row = entry->value;

			vec__exit(&row->errnos);
			free(row->name);
			free(row);
		}
		intmap__exit(&(*tally)->calls);
		free(*tally);
	}
	vec__exit(&summary->tallies);
}
