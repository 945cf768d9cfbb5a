/* SPDX-License-Identifier: GPL-2.0 */
/* Which drainer takes the rings of which CPUs, and where it runs: the value of --threads. */
#pragma once

#include "lib/options.h"
#include "util/event/cpu-map.h"

struct drainer_cpus {
	struct cpu_map drained;	 /* no two drainers share one */
	struct cpu_map affinity; /* empty for anywhere */
};

/* A zeroed layout has no drainers. */
struct drainer_layout {
	VEC(struct drainer_cpus) all;
	bool is_users_list; /* and not made from the machine's topology */
};

/* Takes "cpu", "core", "package", "numa", or a list such as "0,2-4/2-4:1,5-7/5-7". */
struct error *drainer_layout__parse(struct drainer_layout *layout, const char *spec) __must_check;

/* For stack dumps on these CPUs: as many drainers as they need, which is none where one thread keeps up. */
void drainer_layout__for_dumps(struct drainer_layout *layout, const struct cpu_map *cpus);

void drainer_layout__exit(struct drainer_layout *layout);

/* For an OPT_CALLBACK_ATTACHED() whose field is a layout. */
option_parser option__drainer_layout;
