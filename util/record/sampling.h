/* SPDX-License-Identifier: GPL-2.0 */
/* From the sampling options, and each event's own terms, to the attrs that the kernel gets. */
#pragma once

#include <time.h>

#include "util/record/target.h"

struct sampling_clock {
	bool is_set; /* otherwise times are the kernel's own perf clock */
	clockid_t id;
};

/* A zeroed set has the defaults. */
struct sampling {
	u64 frequency, period;
	bool strict_frequency;
	struct call_graph call_graph;
	struct sampling_clock clock;
	enum tristate inherit, time, with_period, mmap_build_ids;
	bool with_cpu, with_address, with_raw, with_identifier;
	bool switch_events, data_maps, no_bpf_events;

	bool starts_disabled; /* for the caller to set: it will enable the events late */
};

/* -F -c -g --call-graph -i -k -T -P -d -R --sample-cpu --switch-events and a few more. */
extern const struct option sampling_options[];

/*
 * Gives an empty list the default event, sets up every attr, and makes one event report tasks and
 * mappings, adding a dummy event where none of the user's can. Events start disabled; those of a
 * command are enabled by its exec.
 */
struct error *sampling__configure(const struct sampling *sampling, const struct target *target,
				  struct evlist *evlist, struct log *log) __must_check;

/* The event that reports tasks and mappings. */
struct evsel *evlist__tracker(const struct evlist *evlist);
