/* SPDX-License-Identifier: GPL-2.0 */
/* Turns the kernel's refusal of an event into its cause and the way out. */
#pragma once

#include "util/event/evsel.h"

/* `where` has the CPU and the thread that were refused. The error keeps `errnum`. */
struct error *evsel__explain_refusal(const struct evsel *evsel, const struct event_fd *where, int errnum)
	__must_check;
