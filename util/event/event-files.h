/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events and metrics from JSON files in the format that the kernel publishes, in tools/perf/pmu-events/arch.
 * We ship none. PERF_EVENT_FILES names a folder: that of one processor, or one with a mapfile.csv that
 * chooses among its subfolders, or the one above those.
 */
#pragma once

#include "lib/json-records.h"
#include "util/event/metrics/definition.h"
#include "util/event/pmu.h"

#define EVENT_FILES_VARIABLE "PERF_EVENT_FILES"

/* Zeroed, it is empty. */
struct vendor_files {
	VEC(struct event_definition) events;
	VEC(struct metric_definition) metrics;
	json_record_vec standard; /* of the architecture, which a record can name as its ArchStdEvent */
	struct arena arena;
};

/* Those that the user has named, which are read once and never freed; empty if there are none. */
struct error *vendor_files__get(const struct vendor_files **files) __must_check;

/* Adds what one file defines. */
struct error *vendor_files__parse(struct vendor_files *files, const char *text) __must_check;
void vendor_files__exit(struct vendor_files *files);

/* Ignores case. NULL if that PMU has no such event. */
const struct event_definition *vendor_files__find(const struct vendor_files *files, const char *name,
						  const struct pmu *pmu);

/* Whether a definition's `pmu`, which may be NULL for any core, means this one. */
bool pmu__is_unit(const struct pmu *pmu, const char *unit);
