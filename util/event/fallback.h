/* SPDX-License-Identifier: GPL-2.0 */
/* Steps an event down, one refusal at a time, to something that the kernel accepts. */
#pragma once

#include "util/event/open.h"

struct fallback {
	struct evsel *evsel;
	struct perf_event_attr wanted;
	const struct event_scope *scope;
	u32 dropped; /* a bit for each newer feature that the kernel lacks */
};

void fallback__init(struct fallback *fallback, struct evsel *evsel, const struct event_scope *scope);

/* Changes the attr in answer to `errnum`. Returns false when there is nothing left to try. */
bool fallback__step_down(struct fallback *fallback, int errnum);

/* Restores the attr, and returns the errno that best explains why nothing worked. */
int fallback__give_up(const struct fallback *fallback, int errnum);

/* Once the event is open: names it for what it has become, and tells what was given up. */
void fallback__report(const struct fallback *fallback, struct log *log);
