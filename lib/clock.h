/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <time.h>

#include "lib/compiler.h"

static inline u64 clock__nsec(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static inline u64 clock__now(void)
{
	return clock__nsec(CLOCK_MONOTONIC);
}
