/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probes that last as long as one run of perf: those that are written as events, and those of perf latency.
 * They are in a group that is named after the process, so runs do not meet, and a janitor removes them.
 */
#pragma once

#include "util/event/evlist.h"
#include "util/probe/janitor.h"
#include "util/probe/probe.h"

struct temporary_probes {
	struct probe_maker maker;
	const char *tracefs; /* as for tracefs__find() */
	struct probe_config config;
	struct log *log;
	struct janitor janitor;
};

void temporary_probes__init(struct temporary_probes *self, const char *tracefs,
			    const struct build_id_cache *cache, struct log *log);

/* Call it when their events are closed. */
void temporary_probes__exit(struct temporary_probes *self);

/* Moves the probes into this run's group, renames those whose names are taken there, and installs them. */
struct error *temporary_probes__install(struct temporary_probes *self, probe_vec *probes) __must_check;

/*
 * Translates a definition for an object, for the kernel or, if it is a marker's, for the objects in the
 * cache.
 */
struct error *probe_config__translate(const struct probe_config *config, const char *object, const char *text,
				      struct log *log, struct probe_target **target, probe_vec *probes)
	__must_check;
