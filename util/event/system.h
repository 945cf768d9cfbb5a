/* SPDX-License-Identifier: GPL-2.0 */
/* What the running system says of itself in /sys and /proc. */
#pragma once

#include "util/event/cpu-map.h"

/* $SYSFS_PATH, or /sys. */
const char *sysfs__root(void);

/* Adds the CPUs that are online. */
struct error *sysfs__online_cpus(struct cpu_map *cpus) __must_check;

/* Asks the CPU itself, since it may have gone since the list was read. */
bool sysfs__cpu_is_offline(int cpu);

/* A CPU's "core_id", "die_id" or "physical_package_id"; UINT32_MAX if the machine does not say. */
u32 sysfs__topology_id(u32 cpu, const char *name);

/* The setting kernel.NAME, or `fallback` where it cannot be read. */
s64 sysctl__kernel(const char *name, s64 fallback);

/* Appends, in ascending order, each N for which the directory has an entry PREFIXN. */
void directory__list_numbers(u32_vec *numbers, const char *prefix, const char *path_format, ...)
	__printf(3, 4);

/* Appends, sorted, the names in a directory that do not start with a dot. Returns 0 or an errno. */
int directory__list(string_vec *names, const char *path_format, ...) __printf(2, 3);
