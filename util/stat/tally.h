/* SPDX-License-Identifier: GPL-2.0 */
/* Counts, scaled and added up into the rows that perf stat prints, over one run or several. */
#pragma once

#include "util/event/metrics/metrics.h"
#include "util/stat/aggregator.h"

/* Numbers from repeated runs. A run that adds none counts as 0. */
struct series {
	double sum, sum_of_squares;
};

/* The standard error of the mean. */
double series__error(const struct series *series, u64 nr);

/* What is shown as one event. It is several where like PMUs are added up. */
struct tally_event {
	const struct evsel *evsel; /* the first of them */
	char *name;
	bool is_supported;
	bool is_of_one_pmu; /* it is named after its PMU, which may cover only part of the time */
	struct intmap rows; /* by aggregate */
};

struct stat_row {
	struct tally_event *event;
	u64 aggregate; /* from aggregator__id() */
	struct series values;
	u64 enabled, running; /* of all runs */
	u32 nr_counters;

	double latest_value; /* while a run is being added */
};

struct tally_config {
	struct aggregator aggregator;
	bool scales, merges_cores;
	const struct metrics *metrics; /* those to work out; NULL for the generic ones */
};

/* Set the config, and leave the rest zero. */
struct stat_tally {
	const struct tally_config *config;
	VEC(struct tally_event *) events;
	VEC(struct tally_event *) by_evsel;
	VEC(struct stat_row *) rows; /* in the order that they are printed */
	u64_vec durations;	     /* of each run */
};

/* Adds a run, or with `before` only what has been counted since then. Each must have the same events. */
void stat_tally__add(struct stat_tally *tally, const struct count_set *now, const struct count_set *before);
void stat_tally__exit(struct stat_tally *tally);

static inline double stat_tally__mean(const struct stat_tally *tally, double sum)
{
	return sum / (double)tally->durations.nr;
}

struct series stat_tally__durations(const struct stat_tally *tally);
