/* SPDX-License-Identifier: GPL-2.0 */
/* The NUMA node of each CPU and of each physical address, as a recording's header has them. */
#pragma once

#include "util/data/features.h"

#define NO_NODE_KNOWN (-1)

/* It borrows from the features. */
struct numa_nodes {
	u32_vec of_cpu; /* plus 1 */
	u64 block_size;
	VEC(struct node_memory) memories;
};

/* Takes as much as is whole. */
void numa_nodes__init(struct numa_nodes *nodes, const struct features *features);
void numa_nodes__exit(struct numa_nodes *nodes);

int numa_nodes__of_cpu(const struct numa_nodes *nodes, int cpu);
int numa_nodes__of_memory(const struct numa_nodes *nodes, u64 physical_address);
