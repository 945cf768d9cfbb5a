/* SPDX-License-Identifier: GPL-2.0 */
/* The argument of --time. */
#pragma once

#include "lib/error.h"
#include "lib/vec.h"

struct time_range {
	u64 first, last; /* both are included */
};

typedef VEC(struct time_range) time_ranges;

/*
 * Parses "START,STOP" in seconds, several of them apart by spaces; or percentages of `whole`, as in
 * "10%/2,50%-60%". `whole` is NULL if the recording does not tell its first and last times. The ranges come
 * out in order, and those that overlap or touch are one.
 */
struct error *time_ranges__parse(time_ranges *ranges, const char *text, const struct time_range *whole)
	__must_check;

static inline bool time_ranges__contain(const time_ranges *ranges, u64 time)
{
	vec__for_each(range, ranges) {
		if (time >= range->first && time <= range->last)
			return true;
	}
	return false;
}
