/* SPDX-License-Identifier: GPL-2.0 */
/* Accesses to memory, counted by where their data came from. A load counts for one source only. */
#pragma once

#include "util/data/data-source.h"

enum access_class {
	ALL_ACCESSES,
	LOCKED_ACCESSES,
	UNPARSED_ACCESSES, /* neither a load nor a store */
	UNMAPPED_ACCESSES, /* whose code or data lies in no known mapping */

	LOADS,
	LOADS_WITHOUT_ADDRESS,
	LOADS_UNCACHED,
	LOADS_OF_IO,
	LOADS_MISSED,
	LOADS_FROM_FILL_BUFFER,
	LOADS_FROM_L1,
	LOADS_FROM_L2,
	LOADS_FROM_LLC,
	LOCAL_HITMS, /* from a line that another core had modified */
	REMOTE_HITMS,
	LOADS_FROM_REMOTE_CACHE,
	LOADS_FROM_LOCAL_RAM,
	LOADS_FROM_REMOTE_RAM,

	/* These tell more about some of the loads above. */
	LOADS_EXCLUSIVE,
	LOADS_SHARED,
	LOADS_BLOCKED_BY_DATA,
	LOADS_BLOCKED_BY_ADDRESS,
	LOCAL_PEERS,
	REMOTE_PEERS,

	STORES,
	STORES_WITHOUT_ADDRESS,
	STORES_UNCACHED,
	STORES_HIT_L1,
	STORES_MISSED_L1,
	STORES_OF_NO_LEVEL,
	NR_ACCESS_CLASSES,
};

/* A set of classes has a bit for each. */
#define ALL_HITMS (BIT(LOCAL_HITMS) | BIT(REMOTE_HITMS))
#define ALL_PEERS (BIT(LOCAL_PEERS) | BIT(REMOTE_PEERS))

u64 access__classes(u64 data_src, bool has_address);

struct access_counts {
	u64 nr[NR_ACCESS_CLASSES];
};

void access_counts__add(struct access_counts *counts, u64 classes, u64 nr);
u64 access_counts__sum(const struct access_counts *counts, u64 classes);
