// SPDX-License-Identifier: GPL-2.0
/*
 * The metrics of the kernel's generic events, which suit every processor. Each is shown beside its first
 * event.
 */
#include "util/event/metrics/definition.h"

#define CPU_TIME "task\\-clock"

#define METRIC(...)                             \
	{                                       \
		__VA_ARGS__, .is_generic = true \
	}
#define PER_SECOND(name, unit, description, event) \
	METRIC(name, event " / " CPU_TIME, "OS", description, unit, 1e9, 1)
#define MISS_RATE(name, group, description, misses, tries) \
	METRIC(name, misses " / " tries, group, description, "%", 100, 2, name " > 0.05")

const struct metric_definition generic_metrics[] = {
	METRIC("CPUs_utilized", CPU_TIME " / 1e9 / duration_time", "OS",
	       "How many CPUs were in use, on average", "CPUs", 1, 2),
	PER_SECOND("cs_per_second", "cs/sec", "Context switches for each second of CPU time",
		   "context\\-switches"),
	PER_SECOND("migrations_per_second", "migrations/sec",
		   "Moves between CPUs for each second of CPU time", "cpu\\-migrations"),
	PER_SECOND("page_faults_per_second", "faults/sec", "Page faults for each second of CPU time",
		   "page\\-faults"),
	METRIC("cycles_frequency", "cycles / " CPU_TIME, "IPC", "The clock speed while running", "GHz", 1, 2),
	METRIC("branch_frequency", "branches / " CPU_TIME, "Branches",
	       "Millions of branches for each second of CPU time", "M/sec", 1e3, 1),
	METRIC("insn_per_cycle", "instructions / cycles", "IPC", "Instructions for each cycle",
	       "instructions", 1, 2, "insn_per_cycle < 1"),
	METRIC("frontend_cycles_idle", "stalled\\-cycles\\-frontend / cycles", "Stalls",
	       "The share of cycles without an instruction to issue", NULL, 1, 2,
	       "frontend_cycles_idle > 0.1"),
	METRIC("backend_cycles_idle", "stalled\\-cycles\\-backend / cycles", "Stalls",
	       "The share of cycles in which execution was stalled", NULL, 1, 2, "backend_cycles_idle > 0.2"),
	MISS_RATE("branch_miss_rate", "Branches", "Branches that were mispredicted", "branch\\-misses",
		  "branches"),
	METRIC("cache_miss_rate", "cache\\-misses / cache\\-references", "Cache",
	       "Cache references that missed", "%", 100, 2),
	MISS_RATE("l1d_miss_rate", "Cache", "Loads that missed the first-level data cache",
		  "L1\\-dcache\\-load\\-misses", "L1\\-dcache\\-loads"),
	MISS_RATE("l1i_miss_rate", "Cache", "Fetches that missed the first-level instruction cache",
		  "L1\\-icache\\-load\\-misses", "L1\\-icache\\-loads"),
	MISS_RATE("llc_miss_rate", "Cache", "Loads from the last-level cache that missed",
		  "LLC\\-load\\-misses", "LLC\\-loads"),
	MISS_RATE("dtlb_miss_rate", "TLB", "Loads that missed the data TLB", "dTLB\\-load\\-misses",
		  "dTLB\\-loads"),
	MISS_RATE("itlb_miss_rate", "TLB", "Fetches that missed the instruction TLB", "iTLB\\-load\\-misses",
		  "iTLB\\-loads"),
	MISS_RATE("l1_prefetch_miss_rate", "Prefetch", "Prefetches that missed the first-level data cache",
		  "L1\\-dcache\\-prefetch\\-misses", "L1\\-dcache\\-prefetches"),
	{},
};
