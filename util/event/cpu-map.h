/* SPDX-License-Identifier: GPL-2.0 */
/* A set of CPU numbers, in ascending order. A zeroed map is empty. */
#pragma once

#include <pthread.h>

#include "lib/outbuf.h"
#include "lib/vec.h"

/* Stands for whichever CPU a thread runs on. */
#define CPU_ANY (-1)

/* The highest number accepted: recordings keep CPU numbers in 16 bits, with 0xffff for CPU_ANY. */
#define CPU_MAX 0xfffe

struct cpu_map {
	VEC(int) cpus;
};

/* `cpu` points at each number in turn. */
#define cpu_map__for_each(cpu, map) vec__for_each(cpu, &(map)->cpus)

static inline size_t cpu_map__nr(const struct cpu_map *map)
{
	return map->cpus.nr;
}

void cpu_map__add(struct cpu_map *map, int cpu);

/* The position of `cpu` in the map, or -1. */
int cpu_map__index(const struct cpu_map *map, int cpu);

static inline bool cpu_map__has(const struct cpu_map *map, int cpu)
{
	return cpu_map__index(map, cpu) >= 0;
}

bool cpu_map__equals(const struct cpu_map *map, const struct cpu_map *other);

void cpu_map__add_all(struct cpu_map *map, const struct cpu_map *others);

/* Removes the CPUs that `others` lacks. */
void cpu_map__intersect(struct cpu_map *map, const struct cpu_map *others);

/* Adds a list such as "0,2-5". */
struct error *cpu_map__parse(struct cpu_map *map, const char *list) __must_check;
void cpu_map__print(const struct cpu_map *map, struct outbuf *out);

/* Keeps a thread, and those that it starts, to the map's CPUs. Returns 0 or an errno. */
int cpu_map__bind(const struct cpu_map *map, pthread_t thread);

void cpu_map__exit(struct cpu_map *map);
