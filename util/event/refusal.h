/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns the kernel's refusal of an event into its cause and the way out. The kernel says little more than
 * EINVAL, so the event is tried again with one part of it changed at a time: the change that helps names the
 * cause.
 */
#pragma once

#include "util/event/fallback.h"

/*
 * For an event that has no step left to fall back by. `where` has the CPU and the thread that were refused.
 * The error's errno passes errno__is_unsupported_event() if the machine does not have the event.
 */
struct error *fallback__explain_refusal(const struct fallback *fallback, const struct event_fd *where,
					int errnum) __must_check;
