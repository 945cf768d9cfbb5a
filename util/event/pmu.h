/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's sources of events, as sysfs describes them. */
#pragma once

#include "util/event/evsel.h"

struct pmu {
	char *name, *directory;
	u32 type;
	bool is_core;	     /* a processor's own counters, which have the generic hardware events */
	bool is_uncore;	     /* shared by several CPUs, of which `cpus` has one to stand for each set */
	bool has_cpus;	     /* it works only on `cpus`, rather than on all */
	struct cpu_map cpus; /* online ones only, so there may be none */
};

/* A zeroed set has not been read yet. */
struct pmus {
	VEC(struct pmu) all; /* by name */
	size_t nr_cores;
	bool is_loaded;
};

/* Reads them unless that has been done, and returns its argument. */
struct pmus *pmus__load(struct pmus *pmus);
void pmus__exit(struct pmus *pmus);

/* Whether the machine has several kinds of core. */
static inline bool pmus__are_hybrid(const struct pmus *pmus)
{
	return pmus->nr_cores > 1;
}

/* These return NULL if there is none. The second finds the first core PMU. */
const struct pmu *pmus__find(const struct pmus *pmus, const char *name);
const struct pmu *pmus__core(const struct pmus *pmus);

static inline bool pmu__is_online(const struct pmu *pmu)
{
	return !pmu->has_cpus || cpu_map__nr(&pmu->cpus);
}

/* The pattern is a glob, which may leave out the prefix "uncore_" and a suffix such as "_0". */
bool pmu__matches(const struct pmu *pmu, const char *pattern);

/* An event that the PMU has a name for. */
struct pmu_alias {
	char *terms; /* "event=0x3c,umask=1", where a value of ? is for the user to give */
	char *unit;  /* or NULL */
	double scale;
	bool is_per_package, is_snapshot; /* see struct event_request */
};

void pmu__list_aliases(const struct pmu *pmu, string_vec *names);

/* Ignores case. Fills a zeroed alias, if it finds one. */
bool pmu__find_alias(const struct pmu *pmu, const char *name, struct pmu_alias *alias);
void pmu_alias__exit(struct pmu_alias *alias);

/* A named part of an attr's config words. */
struct pmu_field {
	unsigned int word; /* 0 for config, 1 for config1... */
	u64 mask;	   /* a value fills these bits from the lowest up */
};

void pmu__list_fields(const struct pmu *pmu, string_vec *names);

/* "config" and "config1" to "config4" are fields of every PMU, and of a NULL one. */
bool pmu__find_field(const struct pmu *pmu, const char *name, struct pmu_field *field);

u64 pmu_field__max(const struct pmu_field *field);
void evsel__set_field(struct evsel *evsel, const struct pmu_field *field, u64 value);
