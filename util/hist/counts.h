/* SPDX-License-Identifier: GPL-2.0 */
/* What samples add up to. */
#pragma once

#include "lib/compiler.h"

struct counts {
	u64 period;
	u64 nr_samples;
};

static inline void counts__add(struct counts *sum, struct counts more)
{
	sum->period += more.period;
	sum->nr_samples += more.nr_samples;
}

static inline struct counts counts__minus(struct counts whole, struct counts part)
{
	return (struct counts){ whole.period - part.period, whole.nr_samples - part.nr_samples };
}

static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}
