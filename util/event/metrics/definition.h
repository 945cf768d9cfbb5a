/* SPDX-License-Identifier: GPL-2.0 */
/* Metrics and their events as they are written down: in our tables, or in the user's event files. */
#pragma once

#include "lib/compiler.h"

struct event_definition {
	const char *name, *terms;
	u32 nr_counters;	 /* that can count it; 0 for all */
	bool is_fixed;		 /* it has a counter of its own */
	const char *pmu;	 /* a pattern for pmu__matches(); NULL for any core */
	const char *description; /* or NULL, like the next */
	const char *scale_unit;	 /* "64Bytes" */
};

struct metric_definition {
	const char *name;
	const char *formula;	 /* see expression.h */
	const char *groups;	 /* with semicolons between; or NULL */
	const char *description; /* NULL for a mere part of other formulas */
	const char *unit;	 /* or NULL */
	double factor;
	int decimals;
	const char *threshold; /* a formula that is true where the value is poor; or NULL */
	const char *pmu;       /* the kind of core that it is for, on a machine with several; or NULL */
	bool is_generic; /* its events are the generic ones, under any of their names, on any kind of core */
};

/* In a generic metric, this stands for either clock. */
#define METRIC_CPU_TIME "task-clock"

/* Definitions for one kind of core. The lists end with a row that has no name, and may be NULL. */
struct metric_table {
	const char *processor; /* for processor__matches(); or NULL */
	const char *needs;     /* an event that the PMU must publish; or NULL */
	const struct metric_definition *metrics;
	const struct event_definition *events;
};

/* generic.c */
extern const struct metric_definition generic_metrics[];

/* topdown.c. All the tables that suit a core apply, and of two definitions of a name, the first. */
extern const struct metric_table topdown_tables[];
