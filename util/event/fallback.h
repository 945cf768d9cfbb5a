/* SPDX-License-Identifier: GPL-2.0 */
/* Steps an event down, one refusal at a time, to something that the kernel accepts. */
#pragma once

#include "lib/log.h"
#include "util/event/evsel.h"

struct fallback {
	struct evsel *evsel;
	struct perf_event_attr wanted;
	bool system_wide;
};

void fallback__init(struct fallback *fallback, struct evsel *evsel, bool system_wide);

/* Changes the attr in answer to `errnum`. Returns false when there is nothing left to try. */
bool fallback__step_down(struct fallback *fallback, int errnum);

/* Once the event is open: names it for what it has become, and tells what was given up. */
void fallback__report(const struct fallback *fallback, struct log *log);
