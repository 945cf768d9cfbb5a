// SPDX-License-Identifier: GPL-2.0
#include "util/c2c/nodes.h"

struct node_memory {
	u16 node;
	u64 nr_blocks;
	const u8 *blocks; /* a bit for each */
};

static void numa_nodes__read_cpus(struct numa_nodes *nodes, struct cursor in)
{
	for (u64 i = 0, nr = cursor__u32(&in); i < nr && !in.overrun; i++) {
		struct cpu_map cpus __cleanup(cpu_map__exit) = {};
		u16 node = cursor__u32(&in);

		cursor__skip(&in, 2 * sizeof(u64));
		error__discard(cpu_map__parse(&cpus, feature__string(&in)));
		cpu_map__for_each(cpu, &cpus) {
			if (*cpu >= 0)
				*vec__slot(&nodes->of_cpu, *cpu) = node + 1;
		}
	}
}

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
	numa_nodes__read_cpus(nodes, features__body(features, FEATURE_NUMA_TOPOLOGY));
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
