/* SPDX-License-Identifier: GPL-2.0 */
/* perf kmem: who allocates the kernel's memory, from its slabs and by the page. */
#pragma once

#include "util/spans/handlers.h"

#define NR_PAGE_ORDERS 11
#define NR_MIGRATE_TYPES 5

enum kmem_allocator { KMEM_SLAB, KMEM_PAGE, NR_KMEM_ALLOCATORS };
enum kmem_table { KMEM_BY_CALLER, KMEM_BY_ALLOCATION, NR_KMEM_TABLES };

struct kmem_config {
	bool allocators[NR_KMEM_ALLOCATORS], tables[NR_KMEM_TABLES]; /* which are shown */
	const char *sort_keys[NR_KMEM_ALLOCATORS][NR_KMEM_TABLES];   /* with commas between them; or NULL */
	u32 max_rows[NR_KMEM_TABLES];				     /* 0 for all */
	bool is_live;						     /* only the pages that were not freed */
	bool shows_addresses;
};

/* KMEM_FRAG is worked out last. */
enum kmem_value {
	KMEM_ADDRESS,
	KMEM_CALLSITE,
	KMEM_BYTES,
	KMEM_HITS,
	KMEM_PINGPONG,
	KMEM_ORDER,
	KMEM_MIGRATE_TYPE,
	KMEM_GFP,
	KMEM_REQUESTED,
	KMEM_FRAG,
	NR_KMEM_VALUES
};

struct kmem_row {
	u64 values[NR_KMEM_VALUES];
};

struct kmem_count {
	u64 nr, bytes;
};

struct kmem {
	struct span_tool tool;
	const struct kmem_config *config;
	struct session *session;
	struct intmap rows[NR_KMEM_ALLOCATORS][NR_KMEM_TABLES];
	struct intmap blocks[NR_KMEM_ALLOCATORS]; /* the latest at each address */
	struct intmap callsites;		  /* of the stacks that allocate pages */
	struct intmap gfp_names;
	u32_vec nodes; /* of each CPU, plus 1 */

	struct kmem_count allocated[NR_KMEM_ALLOCATORS], freed[NR_KMEM_ALLOCATORS];
	u64 requested, nr_from_other_nodes;  /* of slabs */
	struct kmem_count unmatched, failed; /* of pages */
	u64 by_order[NR_PAGE_ORDERS][NR_MIGRATE_TYPES];
};

/* Fills a zeroed struct. */
struct error *kmem__read(struct kmem *kmem, const struct kmem_config *config, struct session *session)
	__must_check;
void kmem__exit(struct kmem *kmem);

/* kmem-print.c */
struct error *kmem_sort_keys__check(const char *text) __must_check;
void kmem__print(struct kmem *kmem, struct outbuf *out);
