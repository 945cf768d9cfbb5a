/* SPDX-License-Identifier: GPL-2.0 */
/* What a row of perf stat stands for: a CPU, a thread, or a part of the machine. */
#pragma once

#include "util/data/counts.h"
#include "util/data/cpu-places.h"

struct placing {
	enum aggregation aggregation;
	u32 cache_level;    /* one that a CPU lacks, like 0, stands for its last */
	cpu_place_vec cpus; /* for the aggregations that group CPUs */
};

static inline bool aggregation__groups_cpus(enum aggregation aggregation)
{
	return aggregation != AGGREGATE_ALL && aggregation != AGGREGATE_CPU &&
	       aggregation != AGGREGATE_THREAD;
}

/* Learns what the aggregation needs of the CPUs' layout. Clusters are always this machine's. */
struct error *placing__survey(struct placing *placing, const struct features *features) __must_check;

/* A number for the place of a counter. Places sort as their numbers do. */
u64 placing__locate(const struct placing *placing, const struct count_slot *slot);

/* Escaped, for the caller to free; NULL if there is only one place. */
char *place__name(enum aggregation aggregation, u64 place, const struct thread_list *threads) __must_check;
