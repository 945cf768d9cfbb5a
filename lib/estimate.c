// SPDX-License-Identifier: GPL-2.0
#include "lib/estimate.h"

#include <math.h>

void mean__add(struct mean *mean, double value)
{
	double distance = value - mean->value;

	mean->value += distance / ++mean->nr;
	mean->squares += distance * (value - mean->value);
}

void means__add_pair(struct mean *before, double first, struct mean *after, double second)
{
	double distance = first - before->value;

	mean__add(before, first);
	mean__add(after, second);
	before->is_paired = after->is_paired = true;
	before->products = after->products += distance * (second - after->value);
}

/*
 * Of the mean itself. A count of whole steps is off by up to one at either end, which is a variance of 1/6.
 * The spread of pairs may cancel, and so cannot stand in for that.
 */
static double mean__variance(const struct mean *mean)
{
	double spread = mean->squares / (mean->nr - 1), rounding = mean->resolution * mean->resolution / 6;

	return (mean->is_paired ? spread + rounding : fmax(spread, rounding)) / mean->nr;
}

/* Of this mean and the one that it is paired with; 0 if there is none. */
static double mean__covariance(const struct mean *mean)
{
	return mean->products / (mean->nr - 1) / mean->nr;
}

double mean__error_percent(const struct mean *mean)
{
	return mean->nr > 1 && mean->value > 0 ? 100 * sqrt(mean__variance(mean)) / mean->value : 0;
}

/*
 * Between the rows of the table, the quantile is nearly a straight line in 1 / degrees, but below 2 in none.
 */
double student__quantile_95(double degrees_of_freedom)
{
	static const struct {
		double degrees, quantile;
	} rows[] = { { 1, 6.3138 }, { 1.5, 3.7052 }, { 2, 2.9200 },  { 3, 2.3534 },	  { 4, 2.1318 },
		     { 6, 1.9432 }, { 10, 1.8125 },  { 20, 1.7247 }, { INFINITY, 1.6449 } };
	size_t i = 1;
	double part;

	while (rows[i].degrees < degrees_of_freedom)
		i++;
	part = (1 / degrees_of_freedom - 1 / rows[i].degrees) /
	       (1 / rows[i - 1].degrees - 1 / rows[i].degrees);
	return rows[i].quantile + part * (rows[i - 1].quantile - rows[i].quantile);
}

/* For after - scale * before. */
static double means__quantile(const struct mean *before, const struct mean *after, double scale)
{
	double b = scale * scale * mean__variance(before), a = mean__variance(after);

	if (after->is_paired || !(a + b))
		return student__quantile_95(before->nr - 1);
	return student__quantile_95((a + b) * (a + b) / (b * b / (before->nr - 1) + a * a / (after->nr - 1)));
}

struct interval means__difference(const struct mean *before, const struct mean *after)
{
	double value = after->value - before->value, margin = INFINITY;

	if (before->nr > 1 && after->nr > 1)
		margin = means__quantile(before, after, 1) *
			 sqrt(fmax(mean__variance(before) + mean__variance(after) -
					   2 * mean__covariance(after),
				   0));
	return (struct interval){ value, value - margin, value + margin };
}

/* The ends are the ratios r for which after - r * before is just as far from 0 as chance allows. */
struct interval means__ratio(const struct mean *before, const struct mean *after)
{
	double b = before->value, a = after->value, t, b_clearance, a_clearance, middle, far;
	struct interval ratio = { b ? a / b : a ? INFINITY : 1, -INFINITY, INFINITY };

	if (before->nr < 2 || after->nr < 2)
		return ratio;
	if (!a && !b)
		return (struct interval){ 1, 1, 1 };
	t = means__quantile(before, after, b ? a / b : 1);
	b_clearance = b * b - t * t * mean__variance(before);
	a_clearance = a * a - t * t * mean__variance(after);
	middle = a * b - t * t * mean__covariance(after);
	far = middle + sqrt(fmax(middle * middle - a_clearance * b_clearance, 0));

	ratio.low = 0;
	if (a_clearance > 0)
		ratio.low = far > 0 ? a_clearance / far : b ? 0 : INFINITY;
	if (b_clearance > 0)
		ratio.high = far / b_clearance;
	return ratio;
}
