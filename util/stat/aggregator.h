/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An aggregate is what a row of perf stat adds its counters up over: everything, a thread, a CPU, or a group
 * of CPUs such as a core or a socket. The aggregator says which aggregate each counter belongs to.
 */
#pragma once

#include "util/data/counts.h"
#include "util/data/cpu-topology.h"

struct aggregator {
	enum aggregation aggregation;
	u32 cache_level;       /* one that a CPU lacks, like 0, stands for its last */
	cpu_topology_vec cpus; /* for the aggregations that group CPUs */
};

static inline bool aggregation__groups_cpus(enum aggregation aggregation)
{
	return aggregation != AGGREGATE_ALL && aggregation != AGGREGATE_CPU &&
	       aggregation != AGGREGATE_THREAD;
}

/* Learns what the aggregation needs of the CPUs' layout. Clusters are always this machine's. */
struct error *aggregator__read_topology(struct aggregator *aggregator, const struct features *features)
	__must_check;

/* The id of the counter's aggregate. Rows are printed in the order of these ids. */
u64 aggregator__id(const struct aggregator *aggregator, const struct count_slot *slot);

/* Escaped, for the caller to free; NULL if there is only one aggregate. */
char *aggregate__name(enum aggregation aggregation, u64 aggregate, const struct thread_list *threads)
	__must_check;
