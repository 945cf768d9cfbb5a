// SPDX-License-Identifier: GPL-2.0
#include "util/event/cpu-map.h"

#include "lib/bisect.h"
#include "lib/text.h"

/* The position of the first CPU that is not below `cpu`. */
static size_t cpu_map__lower_bound(const struct cpu_map *map, int cpu)
{
	return bisect(i, map->cpus.nr, map->cpus.at[i] < cpu);
}

int cpu_map__index(const struct cpu_map *map, int cpu)
{
	size_t at = cpu_map__lower_bound(map, cpu);

	return at < map->cpus.nr && map->cpus.at[at] == cpu ? (int)at : -1;
}

void cpu_map__add(struct cpu_map *map, int cpu)
{
	size_t at = cpu_map__lower_bound(map, cpu);

	if (at < map->cpus.nr && map->cpus.at[at] == cpu)
		return;
	vec__reserve(&map->cpus, 1);
	memmove(map->cpus.at + at + 1, map->cpus.at + at, (map->cpus.nr++ - at) * sizeof(cpu));
	map->cpus.at[at] = cpu;
}

bool cpu_map__equals(const struct cpu_map *map, const struct cpu_map *other)
{
	cpu_map__for_each(cpu, map) {
		if (!cpu_map__has(other, *cpu))
			return false;
	}
	return cpu_map__nr(map) == cpu_map__nr(other);
}

void cpu_map__add_all(struct cpu_map *map, const struct cpu_map *others)
{
	cpu_map__for_each(cpu, others)
		cpu_map__add(map, *cpu);
}

void cpu_map__intersect(struct cpu_map *map, const struct cpu_map *others)
{
	size_t nr_kept = 0;

	cpu_map__for_each(cpu, map) {
		if (cpu_map__has(others, *cpu))
			map->cpus.at[nr_kept++] = *cpu;
	}
	map->cpus.nr = nr_kept;
}

struct error *cpu_map__parse(struct cpu_map *map, const char *list)
{
	string_vec ranges __cleanup(string_vec__exit) = {};
	u64 nr_named = 0;

	text__split(list, ",", &ranges);
	vec__for_each(range, &ranges) {
		char *last_text = *range, *first_text = strsep(&last_text, "-");
		u64 first, last;

		if (!text__to_u64(first_text, &first) || !text__to_u64(last_text ?: first_text, &last) ||
		    first > last || last > CPU_MAX)
			return error__new("'%s' is not a list of CPUs, such as 0,2-5", list);
		nr_named += last - first + 1;
		if (nr_named > CPU_MAX + 1)
			return error__new("the list names more than %d CPUs", CPU_MAX + 1);
		while (first <= last)
			cpu_map__add(map, (int)first++);
	}
	return NULL;
}

void cpu_map__print(const struct cpu_map *map, struct outbuf *out)
{
	const int *cpus = map->cpus.at;

	for (size_t first = 0, last; first < map->cpus.nr; first = last + 1) {
		for (last = first; last + 1 < map->cpus.nr && cpus[last + 1] == cpus[last] + 1;)
			last++;
		outbuf__printf(out, "%s%d", first ? "," : "", cpus[first]);
		if (last > first)
			outbuf__printf(out, "-%d", cpus[last]);
	}
}

int cpu_map__bind(const struct cpu_map *map, pthread_t thread)
{
	size_t size = CPU_ALLOC_SIZE(map->cpus.nr ? vec__last(&map->cpus) + 1 : 1);
	cpu_set_t *set __free = xcalloc(1, size);

	cpu_map__for_each(cpu, map)
		CPU_SET_S(*cpu, size, set);
	return pthread_setaffinity_np(thread, size, set);
}

void cpu_map__exit(struct cpu_map *map)
{
	vec__exit(&map->cpus);
}
