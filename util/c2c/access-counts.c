// SPDX-License-Identifier: GPL-2.0
#include "util/c2c/access-counts.h"

static u64 source_of_load(struct data_source source)
{
	bool is_ram = source.level == LEVEL_RAM || source.level == LEVEL_PMEM || source.level == LEVEL_CXL;

	if (source.snoop == SNOOP_HITM)
		return BIT(source.is_remote ? REMOTE_HITMS : LOCAL_HITMS);
	if (!source.is_hit)
		return source.is_miss ? BIT(LOADS_MISSED) : 0;
	if (is_ram)
		return BIT(source.is_remote ? LOADS_FROM_REMOTE_RAM : LOADS_FROM_LOCAL_RAM) |
		       BIT(source.snoop == SNOOP_HIT ? LOADS_SHARED : LOADS_EXCLUSIVE);

	switch (source.level) {
	case LEVEL_UNKNOWN:
		return 0;
	case LEVEL_UNCACHED:
		return BIT(LOADS_UNCACHED);
	case LEVEL_IO:
		return BIT(LOADS_OF_IO);
	case LEVEL_FILL_BUFFER:
		return BIT(LOADS_FROM_FILL_BUFFER);
	case LEVEL_L1:
		return BIT(LOADS_FROM_L1);
	case LEVEL_L2:
	case LEVEL_L2_BUFFER:
		return BIT(LOADS_FROM_L2);
	default:
		return BIT(source.is_remote ? LOADS_FROM_REMOTE_CACHE : LOADS_FROM_LLC);
	}
}

static u64 classes_of_load(struct data_source source)
{
	return source_of_load(source) | (source.waits_for_data ? BIT(LOADS_BLOCKED_BY_DATA) : 0) |
	       (source.waits_for_address ? BIT(LOADS_BLOCKED_BY_ADDRESS) : 0) |
	       (source.snoop == SNOOP_PEER ? BIT(source.is_remote ? REMOTE_PEERS : LOCAL_PEERS) : 0);
}

static u64 classes_of_store(struct data_source source)
{
	if (source.is_miss)
		return BIT(STORES_MISSED_L1);
	if (!source.is_hit || source.level == LEVEL_UNKNOWN)
		return BIT(STORES_OF_NO_LEVEL);
	if (source.level == LEVEL_UNCACHED)
		return BIT(STORES_UNCACHED);
	return BIT(source.level == LEVEL_L1 ? STORES_HIT_L1 : STORES_MISSED_L1);
}

u64 access__classes(u64 data_src, bool has_address)
{
	struct data_source source = data_src__decode(data_src);
	u64 classes = BIT(ALL_ACCESSES) | (source.is_locked ? BIT(LOCKED_ACCESSES) : 0);

	if (source.kind == ACCESS_LOAD || source.kind == ACCESS_LOAD_STORE)
		return classes | BIT(LOADS) |
		       (has_address ? classes_of_load(source) : BIT(LOADS_WITHOUT_ADDRESS));
	if (source.kind == ACCESS_STORE)
		return classes | BIT(STORES) |
		       (has_address ? classes_of_store(source) : BIT(STORES_WITHOUT_ADDRESS));
	return classes | BIT(UNPARSED_ACCESSES);
}

void access_counts__add(struct access_counts *counts, u64 classes, u64 nr)
{
	for (; classes; classes &= classes - 1)
		counts->nr[__builtin_ctzll(classes)] += nr;
}

u64 access_counts__sum(const struct access_counts *counts, u64 classes)
{
	u64 sum = 0;

	for (; classes; classes &= classes - 1)
		sum += counts->nr[__builtin_ctzll(classes)];
	return sum;
}
