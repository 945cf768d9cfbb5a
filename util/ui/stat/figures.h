/* SPDX-License-Identifier: GPL-2.0 */
/* The figures that follow from counts, such as instructions per cycle. */
#pragma once

#include "util/ui/stat/tally.h"

struct figure {
	const char *event;
	const char *divisor; /* another event, or NULL for the time that has passed */
	double factor;
	int decimals;
	const char *unit; /* the unit, two spaces, and the figure's name */
};

/* How one event's figure is worked out. */
struct formula {
	const struct figure *figure;	   /* NULL if it has none */
	const struct tally_event *divisor; /* NULL if that is a time which every row has */
};

struct formula stat_tally__formula(const struct stat_tally *tally, const struct tally_event *event);

/* Returns false where either side was not counted, or the divisor is 0. */
bool formula__apply(const struct formula *formula, const struct stat_tally *tally, const struct stat_row *row,
		    double *value);
