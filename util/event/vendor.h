/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The names that processor vendors give their events, from libpfm4. Its tables are set up on first use.
 * A build without the library knows no such names.
 */
#pragma once

#include "util/event/pmu.h"

/*
 * Sets the type and the config words of the attr for "event.umask" or "model::EVENT:UMASK:c=1". With a
 * PMU, only an event of that PMU will do.
 */
bool vendor__encode(const char *name, const struct pmu *pmu, struct perf_event_attr *attr);

struct vendor_event {
	const char *name; /* as vendor__encode() takes it */
	const char *model;
	const char *description;
};

/* Visits the events of this machine's processor. Each lasts for the call. */
void vendor__for_each(void (*visit)(const struct vendor_event *event, void *context), void *context);
