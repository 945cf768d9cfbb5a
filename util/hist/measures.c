// SPDX-License-Identifier: GPL-2.0
#include "util/hist/column.h"

static u64 self_period(const struct hist_stats *stats)
{
	return stats->self.period;
}

static u64 children_period(const struct hist_stats *stats)
{
	return stats->children;
}

static u64 kernel_period(const struct hist_stats *stats)
{
	return stats->in_kernel;
}

static u64 user_period(const struct hist_stats *stats)
{
	return stats->in_user;
}

static u64 self_samples(const struct hist_stats *stats)
{
	return stats->self.nr_samples;
}

static u64 self_latency(const struct hist_stats *stats)
{
	return stats->latency;
}

static u64 children_latency(const struct hist_stats *stats)
{
	return stats->children_latency;
}

#define PERCENT(name_, header_, fn) \
	.name = (name_), .header = (header_), .kind = MEASURE_PERCENT, .min_width = 8, .measure = (fn)
#define COUNT(name_, header_, fn) \
	.name = (name_), .header = (header_), .kind = MEASURE_COUNT, .min_width = 12, .measure = (fn)

const struct column measures[] = {
	{ PERCENT("overhead", "Overhead", self_period) },
	{ PERCENT("overhead_sys", "sys", kernel_period) },
	{ PERCENT("overhead_us", "usr", user_period) },
	{ PERCENT("overhead_children", "Children", children_period), .counts_callees = true },
	{ PERCENT("latency", "Latency", self_latency), .needs_switches = true },
	{ PERCENT("latency_children", "Latency", children_latency), .counts_callees = true,
	  .needs_switches = true },
	{ COUNT("sample", "Samples", self_samples) },
	{ COUNT("period", "Period", self_period) },
	{},
};
