// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "lib/estimate.h"
#include "tests/test.h"

TEST(estimate_quantiles, "estimate: Student's quantiles are those of the printed tables")
{
	static const double known[][2] = { { 1, 6.314 }, { 2, 2.920 },	{ 5, 2.015 },
					   { 8, 1.860 }, { 15, 1.753 }, { 60, 1.671 } };

	array__for_each(row, known)
		CHECK(fabs(student__quantile_95((*row)[0]) - (*row)[1]) < 0.005);
}

static double draw_normal(unsigned short *seed)
{
	double radius = sqrt(-2 * log(1 - erand48(seed)));

	return radius * cos(2 * M_PI * erand48(seed));
}

static struct mean draw_mean(unsigned short *seed, double center, double deviation, u32 nr)
{
	struct mean mean = {};

	while (nr--)
		mean__add(&mean, center + deviation * draw_normal(seed));
	return mean;
}

TEST(estimate_coverage, "estimate: each end of an interval is wrong one time in twenty")
{
	unsigned short seed[3] = { 1, 2, 3 };
	int nr_wrong[4] = {};

	for (int trial = 0; trial < 10000; trial++) {
		struct mean before = draw_mean(seed, 100, 8, 5), after = draw_mean(seed, 130, 20, 7);
		struct interval difference = means__difference(&before, &after),
				ratio = means__ratio(&before, &after);

		nr_wrong[0] += difference.low > 30;
		nr_wrong[1] += difference.high < 30;
		nr_wrong[2] += ratio.low > 1.3;
		nr_wrong[3] += ratio.high < 1.3;
	}
	array__for_each(nr, nr_wrong)
		CHECK(*nr > 400 && *nr < 600);
}

TEST(estimate_pairs, "estimate: pairs cancel the noise that they share, and their ends are as often wrong")
{
	unsigned short seed[3] = { 4, 5, 6 };
	int nr_wrong[4] = {}, nr_caught = 0;

	for (int trial = 0; trial < 10000; trial++) {
		struct mean before = {}, after = {};
		struct interval difference, ratio;

		for (int run = 0; run < 5; run++) {
			double shared = 100 + 20 * draw_normal(seed), first = shared + 2 * draw_normal(seed);

			means__add_pair(&before, first, &after, 1.3 * shared + 2 * draw_normal(seed));
		}
		difference = means__difference(&before, &after);
		ratio = means__ratio(&before, &after);
		nr_wrong[0] += difference.low > 30;
		nr_wrong[1] += difference.high < 30;
		nr_wrong[2] += ratio.low > 1.3;
		nr_wrong[3] += ratio.high < 1.3;
		nr_caught += ratio.low > 1.1;
	}
	array__for_each(nr, nr_wrong)
		CHECK(*nr > 400 && *nr < 600);
	CHECK(nr_caught > 9900);
}
