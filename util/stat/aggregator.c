// SPDX-License-Identifier: GPL-2.0
#include "util/stat/aggregator.h"

#include "lib/escape.h"
#include "util/event/system.h"

/* A group of CPUs within a socket. Each part has 20 bits at most. */
struct cpu_group {
	u32 socket, die;
	u32 level; /* of a cache */
	u32 id;	   /* of a core, a cluster or a cache */
};

#define PART_BITS 20
#define PART_MASK (BIT(PART_BITS) - 1)
#define LEVEL_BITS 4

static u64 cpu_group__pack(struct cpu_group parts)
{
	u64 die = (parts.socket & PART_MASK) << PART_BITS | (parts.die & PART_MASK);

	return (die << LEVEL_BITS | parts.level) << PART_BITS | (parts.id & PART_MASK);
}

static struct cpu_group cpu_group__unpack(u64 aggregate)
{
	u64 die = aggregate >> (PART_BITS + LEVEL_BITS);

	return (struct cpu_group){ die >> PART_BITS, die & PART_MASK,
				   aggregate >> PART_BITS & (BIT(LEVEL_BITS) - 1), aggregate & PART_MASK };
}

struct error *aggregator__read_topology(struct aggregator *aggregator, const struct features *features)
{
	bool has_caches = false;

	if (!aggregation__groups_cpus(aggregator->aggregation))
		return NULL;
	TRY(features__cpu_topology(features, &aggregator->cpus));
	vec__for_each(cpu, &aggregator->cpus) {
		has_caches |= cpu->last_cache_level;
		if (aggregator->aggregation == AGGREGATE_CLUSTER)
			cpu->cluster =
				max((s32)sysfs__topology_id(cpu - aggregator->cpus.at, "cluster_id"), 0);
	}
	return aggregator->aggregation == AGGREGATE_CACHE && !has_caches ?
		       error__new("the layout of the caches is not known") :
		       NULL;
}

u64 aggregator__id(const struct aggregator *aggregator, const struct count_slot *slot)
{
	struct cpu_topology at = (size_t)slot->cpu < aggregator->cpus.nr ? aggregator->cpus.at[slot->cpu] :
									   (struct cpu_topology){};
	u32 level = min(aggregator->cache_level ?: MAX_CACHE_LEVEL, at.last_cache_level);

	switch (aggregator->aggregation) {
	case AGGREGATE_CPU:
		return slot->cpu;
	case AGGREGATE_THREAD:
		return slot->thread;
	case AGGREGATE_NODE:
		return at.node;
	case AGGREGATE_SOCKET:
		return cpu_group__pack((struct cpu_group){ at.socket });
	case AGGREGATE_DIE:
		return cpu_group__pack((struct cpu_group){ at.socket, at.die });
	case AGGREGATE_CLUSTER:
		return cpu_group__pack((struct cpu_group){ at.socket, at.die, .id = at.cluster });
	case AGGREGATE_CACHE:
		return cpu_group__pack((struct cpu_group){ at.socket, at.die, level, at.caches[level] });
	case AGGREGATE_CORE:
		return cpu_group__pack((struct cpu_group){ at.socket, at.die, .id = at.core });
	default:
		return 0;
	}
}

static char *name_thread(const struct listed_thread *thread)
{
	char *comm __free = escape__dup(thread->comm);

	return xasprintf("%s-%d", comm, thread->tid);
}

char *aggregate__name(enum aggregation aggregation, u64 aggregate, const struct thread_list *threads)
{
	struct cpu_group parts = cpu_group__unpack(aggregate);

	switch (aggregation) {
	case AGGREGATE_CPU:
		return xasprintf("CPU%d", (int)aggregate);
	case AGGREGATE_THREAD:
		return name_thread(&threads->threads.at[aggregate]);
	case AGGREGATE_NODE:
		return xasprintf("N%d", (int)aggregate);
	case AGGREGATE_SOCKET:
		return xasprintf("S%u", parts.socket);
	case AGGREGATE_DIE:
		return xasprintf("S%u-D%u", parts.socket, parts.die);
	case AGGREGATE_CLUSTER:
		return xasprintf("S%u-D%u-CLS%u", parts.socket, parts.die, parts.id);
	case AGGREGATE_CACHE:
		return xasprintf("S%u-D%u-L%u-ID%u", parts.socket, parts.die, parts.level, parts.id);
	case AGGREGATE_CORE:
		return xasprintf("S%u-D%u-C%u", parts.socket, parts.die, parts.id);
	default:
		return NULL;
	}
}
