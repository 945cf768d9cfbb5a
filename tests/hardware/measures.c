// SPDX-License-Identifier: GPL-2.0
/* Reduces what 'perf stat' and 'perf script' print to the numbers that the checks judge. */
#include <math.h>

#include "lib/text.h"
#include "tests/hardware/hardware.h"
#include "tests/workloads/known.h"

#define __strings __cleanup(string_vec__exit)

static struct error *require_enough(u64 nr, const char *what)
{
	return nr < MIN_OBSERVATIONS ?
		       error__new("only %" PRIu64 " %s in the workload's functions", nr, what) :
		       NULL;
}

/*
 * Rows of 'stat -x,' start with the count. Each kind of core has its own, and one that never ran has no
 * number.
 */
static bool sum_counts(const char *text, double *sum)
{
	string_vec rows __strings = {};
	bool has_count = false;

	text__split(text, "\n", &rows);
	vec__for_each(row, &rows) {
		char *rest = *row;
		double count;

		if (text__to_double(strsep(&rest, ","), &count)) {
			*sum += count;
			has_count = true;
		}
	}
	return has_count;
}

static struct error *reduce_count(const struct evidence *evidence, double *value, struct outbuf *remark)
{
	double busy = 0, idle = 0;

	if (!sum_counts(evidence->text, &busy))
		return error__new("nothing was counted");
	sum_counts(evidence->idle_text, &idle);
	*value = (busy - idle) / evidence->amount;
	outbuf__printf(remark, "%.0f, less %.0f for starting the program", busy, idle);
	return NULL;
}

const struct hardware_measure measure_count = { NULL, reduce_count };

#define SAMPLE_FIELDS "period,event,ip,sym"

struct printed_sample {
	u64 period;
	struct outbuf stack; /* the names of its frames, innermost first, each followed by a blank */
};

struct printed_samples {
	VEC(struct printed_sample) all;
	string_vec events;
};

static void printed_samples__exit(struct printed_samples *samples)
{
	vec__for_each(sample, &samples->all)
		outbuf__exit(&sample->stack);
	vec__exit(&samples->all);
	string_vec__exit(&samples->events);
}

/* A sample is "PERIOD EVENT:", and then "ADDRESS NAME" for each frame, on that line or on the next ones. */
static void printed_samples__parse(struct printed_samples *samples, const char *text)
{
	string_vec lines __strings = {};

	text__split(text, "\n", &lines);
	vec__for_each(line, &lines) {
		string_vec words __strings = {};
		size_t name = 1;
		u64 period;

		text__split(*line, " \t", &words);
		if (words.nr >= 2 && text__ends_with(words.at[1], ":") &&
		    text__to_u64(words.at[0], &period)) {
			vec__add(&samples->all)->period = period;
			words.at[1][strlen(words.at[1]) - 1] = '\0';
			if (!string_vec__has(&samples->events, words.at[1]))
				vec__push(&samples->events, xstrdup(words.at[1]));
			name = 3;
		}
		if (samples->all.nr && name < words.nr)
			outbuf__printf(&vec__last(&samples->all).stack, "%s ", words.at[name]);
	}
}

static bool printed_sample__starts_with(struct printed_sample *sample, const char *names)
{
	return text__starts_with(outbuf__str(&sample->stack), names);
}

static void printed_samples__remark(const struct printed_samples *samples, u64 nr, struct outbuf *remark)
{
	outbuf__printf(remark, "%" PRIu64 " samples of", nr);
	vec__for_each(event, &samples->events)
		outbuf__printf(remark, " %s", *event);
}

/* The sum of the periods of the samples whose stack starts with this text. Adds their number to *nr. */
static double printed_samples__period(const struct printed_samples *samples, const char *names, u64 *nr)
{
	double period = 0;

	vec__for_each(sample, &samples->all) {
		if (printed_sample__starts_with(sample, names)) {
			period += (double)sample->period;
			++*nr;
		}
	}
	return period;
}

static struct error *reduce_periods(const struct evidence *evidence, double *value, struct outbuf *remark)
{
	struct printed_samples samples __cleanup(printed_samples__exit) = {};
	u64 nr = 0;

	printed_samples__parse(&samples, evidence->text);
	*value = printed_samples__period(&samples, KNOWN_PREFIX, &nr) / evidence->amount;
	printed_samples__remark(&samples, nr, remark);
	return require_enough(nr, "samples lie");
}

const struct hardware_measure measure_periods = { SAMPLE_FIELDS, reduce_periods };

static struct error *reduce_shares(const struct evidence *evidence, double *value, struct outbuf *remark)
{
	struct printed_samples samples __cleanup(printed_samples__exit) = {};
	struct {
		const char *name;
		double share, period;
	} functions[] = { { "known_60 ", 60 }, { "known_30 ", 30 }, { "known_10 ", 10 } };
	double total = 0;
	u64 nr = 0;

	printed_samples__parse(&samples, evidence->text);
	array__for_each(function, functions) {
		function->period = printed_samples__period(&samples, function->name, &nr);
		total += function->period;
	}
	TRY(require_enough(nr, "samples lie"));
	if (!total)
		return error__new("the samples have no periods");

	*value = 0;
	array__for_each(function, functions) {
		double share = 100 * function->period / total;

		*value = max(*value, fabs(share - function->share));
		outbuf__printf(remark, "%.1f%% ", share);
	}
	outbuf__puts(remark, "in ");
	printed_samples__remark(&samples, nr, remark);
	return NULL;
}

const struct hardware_measure measure_shares = { SAMPLE_FIELDS, reduce_shares };

static struct error *reduce_stacks(const struct evidence *evidence, double *value, struct outbuf *remark)
{
	struct printed_samples samples __cleanup(printed_samples__exit) = {};
	const char *wrong = NULL;
	u64 nr = 0, nr_right = 0;

	printed_samples__parse(&samples, evidence->text);
	vec__for_each(sample, &samples.all) {
		if (!printed_sample__starts_with(sample, "known_near ") &&
		    !printed_sample__starts_with(sample, "known_far "))
			continue;
		nr++;
		if (printed_sample__starts_with(sample, KNOWN_STACK_NEAR " ") ||
		    printed_sample__starts_with(sample, KNOWN_STACK_FAR " "))
			nr_right++;
		else
			wrong = outbuf__str(&sample->stack);
	}
	TRY(require_enough(nr, "samples lie"));
	*value = 100.0 * (double)nr_right / (double)nr;
	printed_samples__remark(&samples, nr, remark);
	if (nr_right * 100 < nr * 99)
		outbuf__printf(remark, "; one that is wrong: %.*s", min((int)strlen(wrong) - 1, 80), wrong);
	return NULL;
}

const struct hardware_measure measure_stacks = { SAMPLE_FIELDS, reduce_stacks };

struct branch_end {
	const char *function; /* NULL unless it is a known one */
	u64 offset;
};

/* Takes "NAME+0xOFFSET/" off the text. */
static struct branch_end branch_end__parse(char **text)
{
	char *offset = strsep(text, "/"), *function = strsep(&offset, "+");
	struct branch_end end = {};

	if (offset && text__starts_with(function, KNOWN_PREFIX) && text__to_u64(offset, &end.offset))
		end.function = function;
	return end;
}

struct branch_tally {
	u64 nr_pairs, nr_in_order; /* of two branches in a row */
	u64 nr_calls, nr_often;
};

/* A sample's line has "FROM/TO/FLAGS" for each branch, the newest first. */
static void branch_tally__add(struct branch_tally *tally, const char *line)
{
	string_vec branches __strings = {};
	struct branch_end next = {}; /* where the branch after this one starts */

	text__split(line, " \t", &branches);
	vec__for_each(branch, &branches) {
		char *rest = *branch;
		struct branch_end from = branch_end__parse(&rest), to = branch_end__parse(&rest);

		/* An interrupt leaves the workload and comes back, in the middle of straight code. */
		if (!from.function || !to.function) {
			next.function = NULL;
			continue;
		}
		if (next.function) {
			tally->nr_pairs++;
			tally->nr_in_order +=
				text__equals(to.function, next.function) && to.offset <= next.offset;
		}
		if (text__equals(from.function, "known_branches") &&
		    !text__equals(to.function, from.function)) {
			tally->nr_calls++;
			tally->nr_often += text__equals(to.function, "known_often") && !to.offset;
		}
		next = from;
	}
}

static struct branch_tally branch_tally__of(const char *text)
{
	string_vec lines __strings = {};
	struct branch_tally tally = {};

	text__split(text, "\n", &lines);
	vec__for_each(line, &lines)
		branch_tally__add(&tally, *line);
	return tally;
}

static struct error *reduce_branch_order(const struct evidence *evidence, double *value,
					 struct outbuf *remark)
{
	struct branch_tally tally = branch_tally__of(evidence->text);

	TRY(require_enough(tally.nr_pairs, "pairs of branches lie"));
	*value = 100.0 * (double)tally.nr_in_order / (double)tally.nr_pairs;
	outbuf__printf(remark, "%" PRIu64 " pairs of branches", tally.nr_pairs);
	return NULL;
}

const struct hardware_measure measure_branch_order = { "brstacksym", reduce_branch_order };

static struct error *reduce_branch_calls(const struct evidence *evidence, double *value,
					 struct outbuf *remark)
{
	struct branch_tally tally = branch_tally__of(evidence->text);

	TRY(require_enough(tally.nr_calls, "calls lie"));
	*value = 100.0 * (double)tally.nr_often / (double)tally.nr_calls;
	outbuf__printf(remark, "%" PRIu64 " calls", tally.nr_calls);
	return NULL;
}

const struct hardware_measure measure_branch_calls = { "brstacksym", reduce_branch_calls };
