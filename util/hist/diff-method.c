// SPDX-License-Identifier: GPL-2.0
#include "util/hist/diff-method.h"

#include <math.h>

#include "lib/text.h"

/* 95% of a normal distribution lies within this many standard deviations. */
#define NOISE_DEVIATIONS 1.96

static struct error *diff_method__parse_weights(struct diff_method *method, const char *text)
{
	string_vec weights __cleanup(string_vec__exit) = {};

	text__split(text, ",", &weights);
	if (weights.nr != 2 || error__discard(option__u32(&method->base_weight, weights.at[0], false)) ||
	    error__discard(option__u32(&method->other_weight, weights.at[1], false)) ||
	    !method->base_weight || !method->other_weight)
		return error__hint(error__usage("wdiff needs two weights above 0"),
				   "Give the baseline's and then the other's, as in wdiff:1,2.");
	return NULL;
}

const char *const diff_kind_names[] = { "delta-abs", "delta", "ratio", "wdiff", "cycles", NULL };

struct error *option__diff_method(void *field, const char *arg, bool negated __maybe_unused)
{
	char *name __free = xstrndup(arg, strcspn(arg, ":"));
	const char *rest = arg + strlen(name);
	struct diff_method method = {};
	int kind;

	TRY(option__choose(name, diff_kind_names, "comparison", &kind));
	method.kind = kind;
	if (kind == DIFF_WEIGHTED)
		TRY(diff_method__parse_weights(&method, rest + !!*rest));
	else if (*rest)
		return error__usage("only wdiff takes weights");
	*(struct diff_method *)field = method;
	return NULL;
}

double diff_method__compare(const struct diff_method *method, struct diff_side base, struct diff_side other)
{
	if (diff_method__compares_shares(method))
		return diff_side__percent(other) - diff_side__percent(base);
	if (method->kind == DIFF_RATIO)
		return base.entry.period ? (double)other.entry.period / (double)base.entry.period : NAN;
	return (double)other.entry.period * method->other_weight -
	       (double)base.entry.period * method->base_weight;
}

/* A side in the unit in which the two are compared. */
struct estimate {
	double value;
	double step; /* what one sample adds to it; 0 where every event was a sample, so that nothing is left
			to chance */
};

static struct estimate estimate_of(const struct diff_method *method, struct diff_side side, u32 weight)
{
	struct counts sampled = side.entry.nr_samples ? side.entry : side.total;
	double scale = method->kind == DIFF_WEIGHTED ? weight : 1;

	if (!side.total.period)
		return (struct estimate){};
	if (diff_method__compares_shares(method))
		scale /= (double)side.total.period;
	return (struct estimate){
		.value = scale * (double)side.entry.period,
		.step = side.total.period == side.total.nr_samples ?
				0 :
				scale * (double)sampled.period / (double)sampled.nr_samples,
	};
}

/*
 * Supposes that both sides measure the same true value, and pools them to estimate it. A count of samples
 * then varies as a Poisson count does, and a share as a binomial one: with equal periods, this is the usual
 * z-test of two proportions.
 */
bool diff_method__is_noise(const struct diff_method *method, struct diff_side base, struct diff_side other)
{
	struct estimate a = estimate_of(method, base, method->base_weight);
	struct estimate b = estimate_of(method, other, method->other_weight);
	double steps = a.step + b.step, pooled, variance;

	if (!steps)
		return false;
	pooled = (a.value * b.step + b.value * a.step) / steps;
	variance = pooled * steps * (diff_method__compares_shares(method) ? max(1 - pooled, 0.0) : 1);
	return fabs(b.value - a.value) <= NOISE_DEVIATIONS * sqrt(variance);
}
