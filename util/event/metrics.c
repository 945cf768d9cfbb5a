// SPDX-License-Identifier: GPL-2.0
#include "util/event/metrics.h"

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/event/names.h"

#define PER_SECOND(name, unit, description, event)                      \
	{                                                               \
		name, unit, description, event, METRIC_CPU_TIME, 1e9, 1 \
	}
#define MISS_RATE(name, description, misses, tries)                         \
	{                                                                   \
		name, "%", description, misses, tries, 100, 2, .ceiling = 5 \
	}

const struct metric metrics[] = {
	{ "CPUs_utilized", "CPUs", "How many CPUs were in use, on average", METRIC_CPU_TIME, NULL, 1, 2 },
	PER_SECOND("cs_per_second", "cs/sec", "Context switches for each second of CPU time",
		   "context-switches"),
	PER_SECOND("migrations_per_second", "migrations/sec",
		   "Moves between CPUs for each second of CPU time", "cpu-migrations"),
	PER_SECOND("page_faults_per_second", "faults/sec", "Page faults for each second of CPU time",
		   "page-faults"),
	{ "cycles_frequency", "GHz", "The clock speed while running", "cycles", METRIC_CPU_TIME, 1, 2 },
	{ "branch_frequency", "M/sec", "Millions of branches for each second of CPU time", "branches",
	  METRIC_CPU_TIME, 1e3, 1 },
	{ "insn_per_cycle", "instructions", "Instructions for each cycle", "instructions", "cycles", 1, 2,
	  .floor = 1 },
	{ "frontend_cycles_idle", NULL, "The share of cycles without an instruction to issue",
	  "stalled-cycles-frontend", "cycles", 1, 2, .ceiling = 0.1 },
	{ "backend_cycles_idle", NULL, "The share of cycles in which execution was stalled",
	  "stalled-cycles-backend", "cycles", 1, 2, .ceiling = 0.2 },
	MISS_RATE("branch_miss_rate", "Branches that were mispredicted", "branch-misses", "branches"),
	{ "cache_miss_rate", "%", "Cache references that missed", "cache-misses", "cache-references", 100,
	  2 },
	MISS_RATE("l1d_miss_rate", "Loads that missed the first-level data cache", "L1-dcache-load-misses",
		  "L1-dcache-loads"),
	MISS_RATE("l1i_miss_rate", "Fetches that missed the first-level instruction cache",
		  "L1-icache-load-misses", "L1-icache-loads"),
	MISS_RATE("llc_miss_rate", "Loads from the last-level cache that missed", "LLC-load-misses",
		  "LLC-loads"),
	MISS_RATE("dtlb_miss_rate", "Loads that missed the data TLB", "dTLB-load-misses", "dTLB-loads"),
	MISS_RATE("itlb_miss_rate", "Fetches that missed the instruction TLB", "iTLB-load-misses",
		  "iTLB-loads"),
	MISS_RATE("l1_prefetch_miss_rate", "Prefetches that missed the first-level data cache",
		  "L1-dcache-prefetch-misses", "L1-dcache-prefetches"),
	{},
};

_Static_assert(ARRAY_SIZE(metrics) <= 8 * sizeof(metric_set), "a metric has no bit");

/* A PMU's own encoding of a generic event can be told only by its name. */
bool evsel__counts_generic(const struct evsel *evsel, const char *name)
{
	struct perf_event_attr wanted, attr = evsel->attr;

	attr__from_name(&wanted, name);
	if (evsel__pmu_prefix(evsel)) {
		char *own_name __free = evsel__name_without_pmu(evsel);

		own_name[strcspn(own_name, ":/")] = 0;
		if (!attr__from_name(&attr, own_name))
			return false;
	} else if (evsel__is_clock(evsel)) {
		return text__equals(name, METRIC_CPU_TIME);
	}
	return attr.type == wanted.type && attr__plain_config(&attr) == wanted.config;
}

static struct error *metric_set__add(metric_set *set, const char *name)
{
	struct suggestion suggestion = { .typed = name };

	metrics__for_each(metric) {
		if (!strcasecmp(name, metric->name)) {
			*set |= BIT(metric - metrics);
			return NULL;
		}
		suggestion__consider(&suggestion, metric->name);
	}
	return suggestion__hint(
		&suggestion, "",
		error__hint(
			error__new("unknown metric '%s'", name),
			"'perf list metric' has them all. Vendors' metrics, and groups, are not supported."));
}

struct error *option__metrics(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(arg, ",", &names);
	vec__for_each(name, &names)
		TRY(metric_set__add(field, *name));
	return names.nr ? NULL : error__new("it names no metric");
}
