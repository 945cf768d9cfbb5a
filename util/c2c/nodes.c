// SPDX-License-Identifier: GPL-2.0
#include "util/c2c/nodes.h"

#include "util/data/cpu-topology.h"

struct node_memory {
	u16 node;
	u64 nr_blocks;
	const u8 *blocks; /* a bit for each */
};

static void numa_nodes__read_memory(struct numa_nodes *nodes, struct cursor in)
{
	cursor__skip(&in, sizeof(u64));
	nodes->block_size = cursor__u64(&in);
	for (u64 i = 0, nr = cursor__u64(&in); nodes->block_size && i < nr && !in.overrun; i++) {
		struct node_memory memory = { .node = cursor__u64(&in) };

		cursor__skip(&in, sizeof(u64));
		memory.nr_blocks = cursor__u64(&in);
		memory.blocks =
			cursor__array(&in, memory.nr_blocks / 64 + (memory.nr_blocks % 64 != 0), sizeof(u64));
		if (memory.blocks)
			vec__push(&nodes->memories, memory);
	}
}

void numa_nodes__init(struct numa_nodes *nodes, const struct features *features)
{
	*nodes = (struct numa_nodes){};
	features__nodes_of_cpus(features, &nodes->of_cpu);
	numa_nodes__read_memory(nodes, features__body(features, FEATURE_MEM_TOPOLOGY));
}

void numa_nodes__exit(struct numa_nodes *nodes)
{
	vec__exit(&nodes->of_cpu);
	vec__exit(&nodes->memories);
}

int numa_nodes__of_cpu(const struct numa_nodes *nodes, int cpu)
{
	return (size_t)cpu < nodes->of_cpu.nr ? (int)nodes->of_cpu.at[cpu] - 1 : NO_NODE_KNOWN;
}

int numa_nodes__of_memory(const struct numa_nodes *nodes, u64 physical_address)
{
	vec__for_each(memory, &nodes->memories) {
		u64 block = physical_address / nodes->block_size;

		if (block < memory->nr_blocks && (load_u64(memory->blocks, block / 64) & BIT(block % 64)))
			return memory->node;
	}
	return NO_NODE_KNOWN;
}
