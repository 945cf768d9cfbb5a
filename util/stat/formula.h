/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics of a tally: which of its events go into each, and what comes out. */
#pragma once

#include "util/stat/tally.h"

/* For formula__apply(): the sums of all the rows. */
#define ALL_AGGREGATES UINT64_MAX

/* A metric, with an event of the tally for each that it names. */
struct formula {
	const struct metric *metric;
	const struct tally_event *event;	/* the first of them, beside which it is shown */
	VEC(const struct tally_event *) inputs; /* by term; NULL where there is none */
};

/* A metric has one for each cgroup, and a generic one for each kind of core. Starts zeroed. */
struct formulas {
	VEC(struct formula) all; /* in the order of the metrics */
	struct metrics defaults; /* if the tally has no others */
};

void formulas__bind(struct formulas *formulas, const struct stat_tally *tally);
void formulas__exit(struct formulas *formulas);

struct metric_value {
	double value;
	enum tristate is_poor;
	double running_share; /* the least of its events', in percent */
};

/* Returns false where an event was not counted, or a divisor is 0. */
bool formula__apply(const struct formula *formula, const struct stat_tally *tally, u64 aggregate,
		    struct metric_value *result);

/* The unit, two spaces, and the name. The caller frees it. */
char *metric__label(const struct metric *metric) __must_check;

/* Where the metric has a limit, a good value is green, and a poor one red. */
void metric__print_value(const struct metric *metric, struct metric_value value, int width,
			 struct outbuf *out);
