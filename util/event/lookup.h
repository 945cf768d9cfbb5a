/* SPDX-License-Identifier: GPL-2.0 */
/* From an event's name and terms to the events that they stand for. */
#pragma once

#include "util/event/evlist.h"
#include "util/event/pmu.h"

struct event_term {
	char *name;
	char *value;	/* or NULL */
	const char *at; /* where it was written */
};

/* One event as it was written, up to its modifiers. */
struct event_spec {
	char *name;
	bool has_slashes;
	VEC(struct event_term) terms;
	char *terms_text; /* what stood between the slashes */
};

void event_spec__exit(struct event_spec *spec);

/* Set the list, and leave the rest zero. Whoever made it calls pmus__exit(). */
struct event_lookup {
	struct evlist *evlist;
	struct pmus pmus;
	const char *fault; /* after an error: the `at` of the term that caused it, or NULL */
};

/*
 * Appends the events of a name, or of a PMU with its terms, one for each PMU that has it. They are named
 * as they were written, but as "pmu/name/" where the PMU must be told. An unknown name fails with the
 * nearest known one.
 */
struct error *event_lookup__add(struct event_lookup *lookup, const struct event_spec *spec) __must_check;

/* The same for the spec's name as "system:name", with globs. */
struct error *event_lookup__add_tracepoints(struct event_lookup *lookup, const struct event_spec *spec)
	__must_check;

/* The same for an event whose attr is known already. */
struct error *event_lookup__add_attr(struct event_lookup *lookup, const struct event_spec *spec,
				     const struct perf_event_attr *attr) __must_check;
