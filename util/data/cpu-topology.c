// SPDX-License-Identifier: GPL-2.0
#include "util/data/cpu-topology.h"

static void skip_list(struct cursor *in)
{
	for (u32 nr = cursor__u32(in); nr && !in->overrun; nr--)
		feature__string(in);
}

static u32 read_id(struct cursor *in)
{
	return max((s32)cursor__u32(in), 0);
}

void features__nodes_of_cpus(const struct features *features, u32_vec *nodes)
{
	struct cursor in = features__body(features, FEATURE_NUMA_TOPOLOGY);

	for (u32 nr = cursor__u32(&in); nr && !in.overrun; nr--) {
		struct cpu_map cpus __cleanup(cpu_map__exit) = {};
		u16 node = cursor__u32(&in);

		cursor__skip(&in, 2 * sizeof(u64)); /* its memory */
		error__discard(cpu_map__parse(&cpus, feature__string(&in)));
		cpu_map__for_each(cpu, &cpus)
			*vec__slot(nodes, *cpu) = node + 1;
	}
}

static void read_nodes(const struct features *features, cpu_topology_vec *topology)
{
	u32_vec nodes __cleanup(vec__exit) = {};

	features__nodes_of_cpus(features, &nodes);
	for (size_t cpu = 0; cpu < min(nodes.nr, topology->nr); cpu++)
		topology->at[cpu].node = nodes.at[cpu] ? nodes.at[cpu] - 1 : 0;
}

static void read_caches(struct cursor in, cpu_topology_vec *topology)
{
	cursor__skip(&in, sizeof(u32)); /* the version */
	for (u32 nr = cursor__u32(&in); nr && !in.overrun; nr--) {
		struct cpu_map cpus __cleanup(cpu_map__exit) = {};
		u32 level = cursor__u32(&in);

		cursor__skip(&in, 3 * sizeof(u32)); /* its lines, sets and ways */
		feature__string(&in);		    /* its type */
		feature__string(&in);		    /* its size */
		error__discard(cpu_map__parse(&cpus, feature__string(&in)));
		vec__for_each(cpu, &cpus.cpus) {
			if ((size_t)*cpu >= topology->nr || level > MAX_CACHE_LEVEL)
				continue;
			topology->at[*cpu].caches[level] = cpus.cpus.at[0];
			topology->at[*cpu].last_cache_level = max(topology->at[*cpu].last_cache_level, level);
		}
	}
}

struct error *features__cpu_topology(const struct features *features, cpu_topology_vec *topology)
{
	struct cursor counts = features__body(features, FEATURE_NRCPUS);
	struct cursor in = features__body(features, FEATURE_CPU_TOPOLOGY);
	u32 nr_cpus = cursor__u32(&counts);

	skip_list(&in);
	skip_list(&in);
	if (!nr_cpus || !cursor__has_array(&in, nr_cpus, 2 * sizeof(u32)))
		return error__hint(error__new("the layout of the CPUs is not known"),
				   "-A shows each CPU by itself.");
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		struct cpu_topology *each = vec__add(topology);

		each->core = read_id(&in);
		each->socket = read_id(&in);
	}
	skip_list(&in);
	vec__for_each(each, topology)
		each->die = read_id(&in);
	read_nodes(features, topology);
	read_caches(features__body(features, FEATURE_CACHE), topology);
	return NULL;
}
