/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps the counts of -s with their events and their threads. When two tasks with the same events take turns
 * on a CPU, the kernel trades their events, and trades the counts back pair by pair. But it lists a child's
 * events in another order than those that we opened, so nanoseconds end up as page faults. An anchor is an
 * event that children do not inherit: a task that has one differs from them, and is never traded with.
 */
#pragma once

#include "util/record/capture.h"

/* Opens one on each thread of the capture's target, if any event keeps the counts of threads. */
struct error *anchors__open(struct evlist *anchors, const struct capture *capture) __must_check;
