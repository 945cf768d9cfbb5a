/* SPDX-License-Identifier: GPL-2.0 */
/* The numbers that follow from counts, such as instructions per cycle. */
#pragma once

#include "util/event/evsel.h"

/* In a metric, this stands for either clock. */
#define METRIC_CPU_TIME "task-clock"

struct metric {
	const char *name;
	const char *unit; /* or NULL */
	const char *description;
	const char *event;
	const char *divisor; /* another event, or NULL for the time that has passed */
	double factor;
	int decimals;
	double floor, ceiling; /* of the good values; 0 for no limit */
};

/* Ends with a row that has no name. */
extern const struct metric metrics[];

#define metrics__for_each(each) for (const struct metric *each = metrics; each->name; each++)

/* Whether the event is what a metric means by `name`, whatever it is called, and on whichever PMU. */
bool evsel__counts_generic(const struct evsel *evsel, const char *name);

/* A bit for each row. */
typedef u64 metric_set;

static inline bool metric_set__has(metric_set set, const struct metric *metric)
{
	return set & BIT(metric - metrics);
}

/* For an OPT_CALLBACK(): adds a list of names to a metric_set. */
option_parser option__metrics;
