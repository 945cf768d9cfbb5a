// SPDX-License-Identifier: GPL-2.0
#include "util/hist/measures.h"

static u8 cpumode_of(const struct column_state *state, const struct resolved_sample *resolved)
{
	return frames__frame(state->hist_frames.setup.frames, resolved->leaf)->cpumode;
}

static u64 kernel_period_of(struct column_state *state, const struct resolved_sample *resolved, u64 period)
{
	return cpumode_of(state, resolved) == PERF_RECORD_MISC_KERNEL ? period : 0;
}

static u64 user_period_of(struct column_state *state, const struct resolved_sample *resolved, u64 period)
{
	u8 cpumode = cpumode_of(state, resolved);
	bool in_guest = cpumode == PERF_RECORD_MISC_GUEST_KERNEL || cpumode == PERF_RECORD_MISC_GUEST_USER;

	return in_guest || cpumode == PERF_RECORD_MISC_KERNEL ? 0 : period;
}

static u64 latency_of(struct column_state *state, const struct resolved_sample *resolved __maybe_unused,
		      u64 period)
{
	return parallelism__latency(&state->parallelism, period);
}

static u64 guest_kernel_period_of(struct column_state *state, const struct resolved_sample *resolved,
				  u64 period)
{
	return cpumode_of(state, resolved) == PERF_RECORD_MISC_GUEST_KERNEL ? period : 0;
}

static u64 guest_user_period_of(struct column_state *state, const struct resolved_sample *resolved,
				u64 period)
{
	return cpumode_of(state, resolved) == PERF_RECORD_MISC_GUEST_USER ? period : 0;
}

#define WEIGHT_MEASURE(part)                                                                            \
	static u64 weight##part##_of(struct column_state *state __maybe_unused,                         \
				     const struct resolved_sample *resolved, u64 period __maybe_unused) \
	{                                                                                               \
		return sample__weight(resolved->sample, part);                                          \
	}                                                                                               \
	static const struct measure weight##part##_measure = { weight##part##_of }

WEIGHT_MEASURE(1);
WEIGHT_MEASURE(2);
WEIGHT_MEASURE(3);
static const struct measure guest_kernel_measure = { guest_kernel_period_of };
static const struct measure guest_user_measure = { guest_user_period_of };
static const struct measure kernel_measure = { kernel_period_of };
static const struct measure user_measure = { user_period_of };
const struct measure latency_measure = { latency_of, .has_own_total = true };

#define PERCENT(name_, header_) .name = (name_), .header = (header_), .kind = MEASURE_PERCENT, .min_width = 8
#define COUNT(name_, header_) .name = (name_), .header = (header_), .kind = MEASURE_COUNT, .min_width = 12

#define WEIGHT(part)                                                                                      \
	.name = "weight" #part, .header = "Weight" #part, .kind = MEASURE_COUNT, .min_width = 8,          \
	.is_average = true, .measure = &weight##part##_measure, .sample_fields = PERF_SAMPLE_WEIGHT_TYPE, \
	.remedy = "Record with -W."

const struct column measure_columns[] = {
	{ PERCENT("overhead", "Overhead") },
	{ PERCENT("overhead_sys", "sys"), .measure = &kernel_measure },
	{ PERCENT("overhead_us", "usr"), .measure = &user_measure },
	{ PERCENT("overhead_children", "Children"), .counts_callees = true },
	{ PERCENT("latency", "Latency"), .measure = &latency_measure, .needs_switches = true },
	{ PERCENT("latency_children", "Latency"), .measure = &latency_measure, .counts_callees = true,
	  .needs_switches = true },
	{ COUNT("sample", "Samples"), .counts_samples = true },
	{ COUNT("period", "Period") },
	{ PERCENT("overhead_guest_sys", "guest sys"), .measure = &guest_kernel_measure },
	{ PERCENT("overhead_guest_us", "guest usr"), .measure = &guest_user_measure },
	{ WEIGHT(1) },
	{ WEIGHT(2) },
	{ WEIGHT(3) },
	{},
};
