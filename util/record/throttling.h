/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel throttles an event that interrupts more often than kernel.perf_event_max_sample_rate allows: it
 * stops the event until the next timer tick. The samples of that time are never taken, so nothing counts them
 * as lost. The kernel also lowers that limit by itself, when interrupts take too long.
 */
#pragma once

#include "lib/log.h"

/* Warns if a notable share of the samples were taken in ticks that ended with a THROTTLE record. */
void throttling__report(u64 nr_throttles, u64 nr_samples, struct log *log);
