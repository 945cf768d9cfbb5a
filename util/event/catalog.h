/* SPDX-License-Identifier: GPL-2.0 */
/* Every event that has a name on this machine. */
#pragma once

#include "lib/log.h"
#include "util/event/pmu.h"

enum event_kind {
	EVENTS_HARDWARE = 1 << 0,
	EVENTS_SOFTWARE = 1 << 1,
	EVENTS_CACHE = 1 << 2,
	EVENTS_TRACEPOINT = 1 << 3,
	EVENTS_PMU = 1 << 4, /* the aliases in sysfs */
	EVENTS_VENDOR = 1 << 5,
	EVENTS_METRIC = 1 << 6, /* no events, but what stat works out from them */
	EVENTS_METRIC_GROUP = 1 << 12,
	EVENTS_MARKER = 1 << 13, /* of SDT; event_catalog__fill() does not know these */
};

struct catalog_entry {
	enum event_kind kind;
	char *name;
	char *pmu;
	char *topic;	   /* "" for none */
	char *description; /* or NULL */
	char *encoding;	   /* the same event as "pmu/terms/", a metric's formula, or NULL */
	char *scale_unit;  /* "6.1e-05MiB", or NULL */
	bool needs_pmu;	   /* it is usually written "pmu/name/" */
};

/* Set the first group of fields, and leave the rest zero. */
struct event_catalog {
	const char *tracefs; /* as for tracefs__find() */
	int kinds;	     /* a set of enum event_kind */
	bool with_absent;    /* also the hardware events that this machine lacks */
	bool with_encodings; /* for tracepoints and vendors' events, whose encodings are slow to find */

	VEC(struct catalog_entry) entries; /* by topic, then name; tracepoints last in theirs; then metrics */
};

/* Tracepoints that cannot be read are left out with a warning. */
void event_catalog__fill(struct event_catalog *catalog, const struct pmus *pmus, struct log *log);
void event_catalog__exit(struct event_catalog *catalog);
