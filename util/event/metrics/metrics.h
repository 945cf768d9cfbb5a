/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Metrics: the numbers that follow from counts, such as instructions per cycle. This is the folder's main
 * header.
 *
 * A metric is defined by a formula over events (definition.h, expression.h). The *library* has the
 * definitions that suit this machine: those of the user's event files, the generic ones, and the top-down
 * tables. A metric that the user chooses is compiled, with the formulas that it names, for one kind of core.
 * Its events are then added to a list, in groups that fit the counters (grouping.c), and under the names that
 * the formula has for them. util/stat/formula.h finds their counts by those names.
 *
 *	TRY(metrics__choose(&metrics, &request, log));
 *	TRY(metrics__add_events(&metrics, &evlist, grouping, log));
 */
#pragma once

#include "lib/log.h"
#include "util/event/event-files.h"
#include "util/event/evlist.h"
#include "util/event/metrics/expression.h"

/* In seconds. It is no event, though a formula names it as one. */
#define METRIC_DURATION "duration_time"

struct library_metric {
	const struct metric_definition *definition;
	const struct pmu
		*core; /* that it is for; NULL for a generic one, and on a machine without counters */
};

struct library_event {
	const struct event_definition *definition;
	const struct pmu *core;
};

/* Zeroed, it is empty. */
struct metric_library {
	struct pmus pmus;
	char *processor;
	const struct vendor_files *files;
	VEC(struct library_metric) metrics;
	VEC(struct library_event) events; /* of our own tables */
};

struct error *metric_library__load(struct metric_library *library) __must_check;
void metric_library__exit(struct metric_library *library);

/* What is known of an event of a core: from our tables, or else from the files; or NULL. */
const struct event_definition *metric_library__find_event(const struct metric_library *library,
							  const char *name, const struct pmu *core);

/* Ignores case. */
bool metric_definition__is_in(const struct metric_definition *definition, const char *group);

struct metric {
	const struct metric_definition *definition;
	const struct pmu *core; /* as in the library */
	struct metric_expr expression;
	u32 value, is_poor; /* terms */
	u32_vec events;	    /* the terms of those that the value needs */
	int level;	    /* in a top-down analysis, or 0 */
};

/* Zeroed, it asks for the generic metrics, wherever their events happen to be counted. */
struct metric_request {
	string_vec names; /* of metrics and groups */
	bool topdown;
	u32 topdown_level;
	bool counts_cores; /* every thread of each core is counted */
};

struct metrics {
	struct metric_library library;
	VEC(struct metric) all;
	bool were_chosen;
};

/* Call metrics__exit() whether or not this fails. What the machine cannot give of a group draws a warning. */
struct error *metrics__choose(struct metrics *metrics, const struct metric_request *request, struct log *log)
	__must_check;
void metrics__exit(struct metrics *metrics);

struct metric_grouping {
	bool no_groups, no_merging;
	bool counts_cpus; /* so the clock is theirs, and not a task's */
};

struct error *metrics__add_events(const struct metrics *metrics, struct evlist *evlist,
				  struct metric_grouping grouping, struct log *log) __must_check;

/* Whether the event is what a metric means by `name`. */
bool metric__means(const struct metric *metric, const char *name, const struct evsel *evsel);

/* The same for a generic event, whatever it is called, and on whichever PMU. */
bool evsel__counts_generic(const struct evsel *evsel, const char *name);

/* constants.c: what a formula's #name, or function(name), is on this machine. */
struct error *metric_library__constant(const struct metric_library *library, const struct pmu *core,
				       const char *function, const char *name, double *value) __must_check;

/* For OPT_CALLBACK() on a request's names. */
option_parser option__metrics;

/* `values` has room for each term, and holds those of the events. The result has the metric's factor. */
double metric__evaluate(const struct metric *metric, double *values);
