/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics of a tally: which of its events go into each, and what comes out. */
#pragma once

#include "util/stat/tally.h"

/* How one event's metric is worked out. */
struct formula {
	const struct metric *metric;	   /* NULL if it has none */
	const struct tally_event *divisor; /* NULL if that is a time which every row has */
};

struct formula stat_tally__formula(const struct stat_tally *tally, const struct tally_event *event);

/* Returns false where either side was not counted, or the divisor is 0. */
bool formula__apply(const struct formula *formula, const struct stat_tally *tally, const struct stat_row *row,
		    double *value);

/* The unit, two spaces, and the name. The caller frees it. */
char *metric__label(const struct metric *metric) __must_check;

/* Where the metric has a limit, a good value is green, and a poor one red. */
void metric__print_value(const struct metric *metric, double value, int width, struct outbuf *out);
