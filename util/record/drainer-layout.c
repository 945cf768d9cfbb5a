// SPDX-License-Identifier: GPL-2.0
#include "util/record/drainer-layout.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"

#define CPU_DIRECTORY "%s/devices/system/cpu/cpu%d"

/* At the default rate, this many CPUs with 64 KB of stack in every sample fill 4 GB a second. */
#define CPUS_PER_DRAINER 16

/* These return a list of the CPUs that belong with this one, or NULL if the machine does not say. */

static char *same_cpu(int cpu)
{
	return xasprintf("%d", cpu);
}

static char *same_core(int cpu)
{
	return file__read_text(CPU_DIRECTORY "/topology/thread_siblings_list", sysfs__root(), cpu);
}

static char *same_package(int cpu)
{
	return file__read_text(CPU_DIRECTORY "/topology/core_siblings_list", sysfs__root(), cpu);
}

/* A kernel that is built without NUMA has no nodes. */
static char *same_node(int cpu)
{
	u32_vec nodes __cleanup(vec__exit) = {};

	directory__list_numbers(&nodes, "node", CPU_DIRECTORY, sysfs__root(), cpu);
	if (!nodes.nr)
		return file__read_text("%s/devices/system/cpu/online", sysfs__root());
	return file__read_text("%s/devices/system/node/node%u/cpulist", sysfs__root(), nodes.at[0]);
}

static const struct grouping {
	const char *name;
	char *(*list_siblings)(int cpu);
} groupings[] = {
	{ "cpu", same_cpu },
	{ "core", same_core },
	{ "package", same_package },
	{ "numa", same_node },
};

static struct error *drainer_layout__group(struct drainer_layout *layout, const struct grouping *grouping,
					   const struct cpu_map *online)
{
	struct cpu_map taken __cleanup(cpu_map__exit) = {};

	cpu_map__for_each(cpu, online) {
		struct cpu_map siblings __cleanup(cpu_map__exit) = {};
		char *list __free = NULL;
		struct drainer_cpus *drainer;

		if (cpu_map__has(&taken, *cpu))
			continue;
		list = grouping->list_siblings(*cpu);
		if (!list)
			return error__new("the machine does not tell the %s of CPU %d", grouping->name, *cpu);
		TRY(cpu_map__parse(&siblings, list));

		drainer = vec__add(&layout->all);
		cpu_map__for_each(sibling, &siblings) {
			if (cpu_map__has(online, *sibling) && !cpu_map__has(&taken, *sibling))
				cpu_map__add(&drainer->drained, *sibling);
		}
		cpu_map__add_all(&drainer->affinity, &drainer->drained);
		cpu_map__add_all(&taken, &drainer->drained);
	}
	return NULL;
}

/* CPUs that are not online are passed over. `taken` has those of the earlier drainers. */
static struct error *parse_cpus(struct cpu_map *cpus, const char *list, const struct cpu_map *online,
				struct cpu_map *taken)
{
	TRY(cpu_map__parse(cpus, list));
	cpu_map__intersect(cpus, online);
	if (!cpu_map__nr(cpus))
		return error__new("'%s' names no CPU that is online", list);
	cpu_map__for_each(cpu, cpus) {
		if (cpu_map__has(taken, *cpu))
			return error__new("CPU %d is given to two threads", *cpu);
	}
	cpu_map__add_all(taken, cpus);
	return NULL;
}

static struct error *drainer_layout__parse_list(struct drainer_layout *layout, const char *spec,
						const struct cpu_map *online)
{
	struct cpu_map drained __cleanup(cpu_map__exit) = {}, affinities __cleanup(cpu_map__exit) = {};
	char *copy __free = xstrdup(spec), *rest = copy;

	layout->is_users_list = true;
	do {
		char *affinity = strsep(&rest, ":"), *cpus = strsep(&affinity, "/");
		struct drainer_cpus *drainer = vec__add(&layout->all);

		if (!affinity)
			return error__hint(
				error__new("'%s' is not a layout of threads", spec),
				"Give cpu, core, package or numa, or CPUS/AFFINITY for each thread, as in "
				"0-3/3:4-7/7.");
		TRY(parse_cpus(&drainer->drained, cpus, online, &drained));
		TRY(parse_cpus(&drainer->affinity, affinity, online, &affinities));
	} while (rest && *rest);
	return NULL;
}

struct error *drainer_layout__parse(struct drainer_layout *layout, const char *spec)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {};

	TRY(sysfs__online_cpus(&online));
	array__for_each(grouping, groupings) {
		if (text__equals(grouping->name, spec))
			return drainer_layout__group(layout, grouping, &online);
	}
	return drainer_layout__parse_list(layout, spec, &online);
}

void drainer_layout__for_dumps(struct drainer_layout *layout, const struct cpu_map *cpus)
{
	size_t nr_cpus = cpu_map__nr(cpus), nr_drainers = (nr_cpus + CPUS_PER_DRAINER - 1) / CPUS_PER_DRAINER;

	for (size_t i = 0; nr_drainers > 1 && i < nr_cpus; i++)
		cpu_map__add(&vec__slot(&layout->all, i * nr_drainers / nr_cpus)->drained, cpus->cpus.at[i]);
}

void drainer_layout__exit(struct drainer_layout *layout)
{
	vec__for_each(drainer, &layout->all) {
		cpu_map__exit(&drainer->drained);
		cpu_map__exit(&drainer->affinity);
	}
	vec__exit(&layout->all);
	layout->is_users_list = false;
}

struct error *option__drainer_layout(void *field, const char *arg, bool negated)
{
	drainer_layout__exit(field);
	return negated ? NULL : drainer_layout__parse(field, arg && *arg ? arg : "cpu");
}
