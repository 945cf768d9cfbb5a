/* SPDX-License-Identifier: GPL-2.0 */
/* When events are on, counted from the start of the run. A zeroed schedule has them on throughout. */
#pragma once

#include "lib/options.h"

struct schedule {
	bool starts_disabled;
	u64_vec flips; /* in ascending milliseconds: on, off, on... */
};

/* For an OPT_CALLBACK(): a delay in milliseconds, -1 for never, or spans such as 10-20,30-40. */
option_parser option__schedule;

bool schedule__is_on(const struct schedule *schedule, u64 elapsed_ms);

/* How long it stays as it is, up to `limit_ms`. */
int schedule__ms_to_next(const struct schedule *schedule, u64 elapsed_ms, int limit_ms);

void schedule__exit(struct schedule *schedule);
