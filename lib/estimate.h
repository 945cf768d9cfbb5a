/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The mean of a few measurements, and how two such means compare.
 *
 * The intervals are Welch's, which lets the two sides vary by different amounts. For measurements that were
 * taken in pairs they are Student's, and leave out what the two of a pair have in common. Each end of an
 * interval is 95% sure by itself, so the whole is 90% sure.
 */
#pragma once

#include "lib/compiler.h"

#define INTERVAL_CONFIDENCE_PERCENT 90

/* A zeroed one has no measurements. */
struct mean {
	u32 nr;
	double value;
	double squares;	   /* the sum of the squared distances from the mean */
	double resolution; /* the step by which a measurement moves; equal ones prove no more than that */

	bool is_paired;
	double products; /* the sum, over the pairs, of the one's distance from its mean times the other's */
};

void mean__add(struct mean *mean, double value);
void means__add_pair(struct mean *before, double first, struct mean *after, double second);

/* The standard error of the mean, as a percentage of the mean; 0 where there is none. */
double mean__error_percent(const struct mean *mean);

/* With fewer than two measurements on a side, the ends are infinite. */
struct interval {
	double value, low, high;
};

struct interval means__difference(const struct mean *before, const struct mean *after);

/* After divided by before, by Fieller's theorem. The measurements must not be negative. */
struct interval means__ratio(const struct mean *before, const struct mean *after);

/* The value that 95% of Student's distribution lies below. */
double student__quantile_95(double degrees_of_freedom);
