/* SPDX-License-Identifier: GPL-2.0 */
/* The thread that drains the rings must get a CPU before they are full, even if the target keeps all busy. */
#pragma once

#include "lib/error.h"

/*
 * For the calling thread alone: SCHED_FIFO at this priority, or for 0 the shortest time slices, which any
 * user may have. With those it runs sooner after waking, and no longer in all.
 */
struct error *priority__raise(int realtime_priority) __must_check;
