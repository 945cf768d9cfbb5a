/* SPDX-License-Identifier: GPL-2.0 */
/* The core, die, socket, node and caches of each CPU, as the features of a recording tell them. */
#pragma once

#include "util/data/features.h"

#define MAX_CACHE_LEVEL 4

/* Each part is 0 where the machine does not say. */
struct cpu_topology {
	u32 socket, die, core, node;
	u32 cluster; /* which the features never tell */
	u32 last_cache_level;
	u32 caches[MAX_CACHE_LEVEL + 1]; /* by level: the first of the CPUs that share it */
};

/* By CPU number. It suits vec__exit(). */
typedef VEC(struct cpu_topology) cpu_topology_vec;

struct error *features__cpu_topology(const struct features *features, cpu_topology_vec *topology)
	__must_check;

/* Fills `nodes`, by CPU number, with the NUMA node plus 1; or 0 where the features do not say. */
void features__nodes_of_cpus(const struct features *features, u32_vec *nodes);
