/* SPDX-License-Identifier: GPL-2.0 */
/* The thread that drains the rings must get a CPU before they are full, even if the target keeps all busy. */
#pragma once

#include "lib/error.h"

/*
 * For the calling thread alone: SCHED_FIFO at this priority, or for 0 the shortest time slices, which any
 * user may have, and the lowest nice value, if that is allowed. What the thread starts inherits none of it.
 */
struct error *priority__raise(int realtime_priority) __must_check;

/*
 * For a command that analyses events as they come: with an equal share among many busy threads, it would fall
 * behind. The threads that it starts later inherit the lead. Without the right to it, nothing changes.
 */
void priority__take_lead(void);
