// SPDX-License-Identifier: GPL-2.0
/* The features that say how this machine's CPUs, caches and memory are laid out. */
#include "lib/file.h"
#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/event/system.h"

#define CPU_DIRECTORY "%s/devices/system/cpu"
#define NODE_DIRECTORY "%s/devices/system/node"
#define CACHE_VERSION 1
#define MEM_TOPOLOGY_VERSION 1

/* The distinct sets of CPUs that the file names. */
static void put_siblings(struct outbuf *body, u32 nr_cpus, const char *file)
{
	string_vec sets __cleanup(string_vec__exit) = {};

	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		char *set __free =
			file__read_text(CPU_DIRECTORY "/cpu%u/topology/%s", sysfs__root(), cpu, file);

		if (set && !string_vec__has(&sets, set))
			vec__push(&sets, take(set));
	}
	feature__put_list(body, &sets);
}

static void put_cpu_topology(struct outbuf *body, u32 nr_cpus)
{
	put_siblings(body, nr_cpus, "core_siblings_list");
	put_siblings(body, nr_cpus, "thread_siblings_list");
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		outbuf__put_u32(body, sysfs__topology_id(cpu, "core_id"));
		outbuf__put_u32(body, sysfs__topology_id(cpu, "physical_package_id"));
	}
	if (sysfs__topology_id(0, "die_id") == (u32)-1)
		return;
	put_siblings(body, nr_cpus, "die_cpus_list");
	for (u32 cpu = 0; cpu < nr_cpus; cpu++)
		outbuf__put_u32(body, sysfs__topology_id(cpu, "die_id"));
}

/* Puts the cache only for the first of the CPUs that share it, and says whether it did. */
static bool put_cache(struct outbuf *body, int cpu, const char *directory)
{
	static const char *const numbers[] = { "level", "coherency_line_size", "number_of_sets",
					       "ways_of_associativity" };
	static const char *const strings[] = { "type", "size", "shared_cpu_list" };
	char *sharers __free = file__read_text("%s/shared_cpu_list", directory);

	if (!sharers || strtol(sharers, NULL, 10) != cpu)
		return false;
	array__for_each(file, numbers) {
		s64 number;

		outbuf__put_u32(body, file__read_number(&number, "%s/%s", directory, *file) ? number : 0);
	}
	array__for_each(file, strings) {
		char *text __free = file__read_text("%s/%s", directory, *file);

		feature__put_string(body, text ?: "");
	}
	return true;
}

static void features__describe_caches(struct features *features, const struct cpu_map *online)
{
	struct outbuf entries __outbuf = {};
	u32_vec indices __cleanup(vec__exit) = {};
	struct outbuf *body;
	s64 line_size;
	u32 nr = 0;

	directory__list_numbers(&indices, "index", CPU_DIRECTORY "/cpu%d/cache", sysfs__root(),
				online->cpus.at[0]);
	vec__for_each(index, &indices) {
		cpu_map__for_each(cpu, online) {
			char *directory __free =
				xasprintf(CPU_DIRECTORY "/cpu%d/cache/index%u", sysfs__root(), *cpu, *index);

			nr += put_cache(&entries, *cpu, directory);
		}
	}
	if (!nr)
		return;
	body = features__set(features, FEATURE_CACHE);
	outbuf__put_u32(body, CACHE_VERSION);
	outbuf__put_u32(body, nr);
	outbuf__write(body, entries.data, entries.len);

	if (file__read_number(&line_size, CPU_DIRECTORY "/cpu0/cache/index0/coherency_line_size",
			      sysfs__root()))
		outbuf__put_u32(features__set(features, FEATURE_CLN_SIZE), line_size);
}

static void put_numa_topology(struct outbuf *body, const u32_vec *nodes)
{
	outbuf__put_u32(body, nodes->nr);
	vec__for_each(node, nodes) {
		char *meminfo __free =
			file__read_text(NODE_DIRECTORY "/node%u/meminfo", sysfs__root(), *node);
		char *cpus __free = file__read_text(NODE_DIRECTORY "/node%u/cpulist", sysfs__root(), *node);

		outbuf__put_u32(body, *node);
		outbuf__put_u64(body, labelled_number(meminfo, "MemTotal:"));
		outbuf__put_u64(body, labelled_number(meminfo, "MemFree:"));
		feature__put_string(body, cpus ?: "");
	}
}

/* A bitmap of the node's memory blocks. */
static void put_memory_node(struct outbuf *body, u32 node)
{
	u32_vec blocks __cleanup(vec__exit) = {};
	u64_vec words __cleanup(vec__exit) = {};
	u64 nr_bits;

	directory__list_numbers(&blocks, "memory", NODE_DIRECTORY "/node%u", sysfs__root(), node);
	vec__for_each(block, &blocks)
		*vec__slot(&words, *block / 64) |= BIT(*block % 64);
	nr_bits = blocks.nr ? vec__last(&blocks) + 1 : 0;

	outbuf__put_u64(body, node);
	outbuf__put_u64(body, nr_bits);
	outbuf__put_u64(body, nr_bits);
	outbuf__write(body, words.at, words.nr * sizeof(u64));
}

static void features__describe_memory(struct features *features)
{
	char *block_size __free = file__read_text("%s/devices/system/memory/block_size_bytes", sysfs__root());
	u32_vec nodes __cleanup(vec__exit) = {};
	struct outbuf *body;

	directory__list_numbers(&nodes, "node", NODE_DIRECTORY, sysfs__root());
	if (nodes.nr)
		put_numa_topology(features__set(features, FEATURE_NUMA_TOPOLOGY), &nodes);
	if (!nodes.nr || !block_size)
		return;

	body = features__set(features, FEATURE_MEM_TOPOLOGY);
	outbuf__put_u64(body, MEM_TOPOLOGY_VERSION);
	outbuf__put_u64(body, strtoull(block_size, NULL, 16));
	outbuf__put_u64(body, nodes.nr);
	vec__for_each(node, &nodes)
		put_memory_node(body, *node);
}

void features__describe_topology(struct features *features)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	u32_vec present __cleanup(vec__exit) = {};
	struct outbuf *counts;
	u32 nr_cpus;

	if (error__discard(sysfs__online_cpus(&online)) || !cpu_map__nr(&online))
		return;
	directory__list_numbers(&present, "cpu", CPU_DIRECTORY, sysfs__root());
	nr_cpus = max((u32)vec__last(&online.cpus), present.nr ? vec__last(&present) : 0) + 1;

	counts = features__set(features, FEATURE_NRCPUS);
	outbuf__put_u32(counts, nr_cpus);
	outbuf__put_u32(counts, cpu_map__nr(&online));
	put_cpu_topology(features__set(features, FEATURE_CPU_TOPOLOGY), nr_cpus);
	features__describe_caches(features, &online);
	features__describe_memory(features);
}
