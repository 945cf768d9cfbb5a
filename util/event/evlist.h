/* SPDX-License-Identifier: GPL-2.0 */
/* The events of one recording or one run. A zeroed list is empty. */
#pragma once

#include "lib/intmap.h"
#include "util/event/evsel.h"

/* The kernel gives an id to each descriptor that an event is opened with. */
struct event_id {
	struct evsel *evsel;
	s32 ring, cpu, tid; /* -1 where unknown, or any */
};

/* Makes the probes that are written as events; util/probe/temporary.h has the one that there is. */
struct probe_maker {
	/* Appends "system/name" of each tracepoint that it has made, and what to call its event. */
	struct error *(*make)(struct probe_maker *self, const char *text, string_vec *tracepoints,
			      string_vec *names);
};

struct evlist {
	VEC(struct evsel *) evsels; /* a group's members follow their leader */
	struct intmap ids;	    /* to struct event_id */
	size_t first_of_latest;	    /* where the events of the latest evlist__parse() start */
	u32 nr_written;		    /* the next request.position */
	const char *tracefs; /* where evlist__parse() looks for tracepoints; NULL for the usual places */
	struct probe_maker *probes; /* NULL where an event cannot be a probe */
};

static inline size_t evlist__nr(const struct evlist *evlist)
{
	return evlist->evsels.nr;
}

/* NULL past the end. */
static inline struct evsel *evlist__at(const struct evlist *evlist, size_t index)
{
	return index < evlist->evsels.nr ? evlist->evsels.at[index] : NULL;
}

#define evlist__for_each(each, evlist) evlist__for_each_from(each, evlist, 0)

#define evlist__for_each_from(each, evlist, first) \
	for (struct evsel *each = evlist__at(evlist, first); each; each = evlist__at(evlist, each->index + 1))

/* The list takes the evsel over. */
void evlist__add(struct evlist *evlist, struct evsel *evsel);

/* An id that is already known keeps its event. */
struct event_id *evlist__add_id(struct evlist *evlist, struct evsel *evsel, u64 id);

static inline struct event_id *evlist__find_id(const struct evlist *evlist, u64 id)
{
	return intmap__find(&evlist->ids, id);
}

/* Makes a group of `nr_members` events from `first` on. The range must lie within the list. */
void evlist__group(struct evlist *evlist, size_t first, size_t nr_members);

/* Takes this event and those after it out of their group. Each then starts as its leader would have. */
void evlist__ungroup_from(struct evlist *evlist, struct evsel *evsel);

/* Returns the events as a list of their own, and leaves this one empty, to be built again from them. */
struct evlist evlist__take_events(struct evlist *evlist) __must_check;

/* Deletes the events from `first` on, which must not have been opened. */
void evlist__truncate(struct evlist *evlist, size_t first);

/* The PERF_SAMPLE_* fields that any of the events has. */
u64 evlist__sample_fields(const struct evlist *evlist);

/* Whether any of the events counts in the kernel. */
bool evlist__watches_kernel(const struct evlist *evlist);

void evlist__exit(struct evlist *evlist);
