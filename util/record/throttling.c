// SPDX-License-Identifier: GPL-2.0
#include "util/record/throttling.h"

#include "lib/clock.h"
#include "util/event/system.h"

/* A few are usual, while an event with a frequency is still looking for its period. */
#define FEWEST_NOTABLE_THROTTLES 10
#define NOTABLE_PERCENT 10

void throttling__report(u64 nr_throttles, u64 nr_samples, struct log *log)
{
	struct timespec tick = {};
	u64 limit, samples_per_tick;

	if (nr_throttles < FEWEST_NOTABLE_THROTTLES)
		return;
	limit = sysctl__kernel("perf_event_max_sample_rate", 0);
	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	samples_per_tick = max(limit * tick.tv_nsec / NSEC_PER_SEC, 1);
	if (nr_throttles * samples_per_tick * 100 < nr_samples * NOTABLE_PERCENT)
		return;
	log__error(log, LOG_LEVEL_WARNING,
		   error__hint(error__new("the kernel throttled the sampling %" PRIu64
					  " times, so the busiest code has too few samples",
					  nr_throttles),
			       "kernel.perf_event_max_sample_rate is now %" PRIu64
			       ". Take fewer samples (-F, -c).",
			       limit));
}
