/* SPDX-License-Identifier: GPL-2.0 */
/* Changes an event that the kernel refuses, one step at a time, into the nearest one that it accepts. */
#pragma once

#include "util/event/probe.h"

struct fallback {
	struct evsel *evsel;
	struct perf_event_attr wanted;
	const struct event_scope *scope;
	kernel_feature_set dropped;
};

void fallback__init(struct fallback *fallback, struct evsel *evsel, const struct event_scope *scope);

/* Changes the attr in answer to `errnum`. Returns false when there is nothing left to try. */
bool fallback__step_down(struct fallback *fallback, int errnum);

/* Takes back the steps that a full group may have caused, for a new try outside it. */
void fallback__restore_hardware(const struct fallback *fallback);

/* Whether the event had to leave out the kernel. */
bool fallback__left_out_kernel(const struct fallback *fallback);

/* Once the event is open: names it for what it has become. */
void fallback__rename(const struct fallback *fallback);

/* Tells what was given up, apart from the change to a clock, which is told once for all events. */
void fallback__tell(const struct fallback *fallback, struct log *log);
