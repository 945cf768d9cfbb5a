/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sample's data source: what kind of access it was, and where the data came from. The bits are those of
 * union perf_mem_data_src in the kernel's include/uapi/linux/perf_event.h.
 */
#pragma once

#include "lib/outbuf.h"
#include "util/event/abi.h"

/* The bits of each part, within the whole word. */
#define DATA_SRC_LEVEL_BITS (UINT64_C(0x3fff) << 5 | UINT64_C(0x1f) << 33 | UINT64_C(7) << 43)
#define DATA_SRC_SNOOP_BITS (UINT64_C(0x1f) << 19 | UINT64_C(3) << 38)
#define DATA_SRC_LOCK_BITS (UINT64_C(3) << 24)
#define DATA_SRC_TLB_BITS (UINT64_C(0x7f) << 26)
#define DATA_SRC_BLOCK_BITS (UINT64_C(7) << 40)

enum access_kind {
	ACCESS_OTHER,
	ACCESS_LOAD,
	ACCESS_STORE,
	ACCESS_LOAD_STORE,
	ACCESS_PREFETCH,
	ACCESS_FETCH
};

/* The numbers are the kernel's PERF_MEM_LVLNUM_*. */
enum memory_level {
	LEVEL_UNKNOWN,
	LEVEL_L1,
	LEVEL_L2,
	LEVEL_L3,
	LEVEL_L4,
	LEVEL_L2_BUFFER,
	LEVEL_MEMORY_SIDE,
	LEVEL_UNCACHED = 8,
	LEVEL_CXL,
	LEVEL_IO,
	LEVEL_ANY_CACHE,
	LEVEL_FILL_BUFFER,
	LEVEL_RAM,
	LEVEL_PMEM,
};

/* What other cores' caches said. HITM: one had modified the line. */
enum snoop_result { SNOOP_OTHER, SNOOP_HIT, SNOOP_HITM, SNOOP_MISS, SNOOP_PEER };

enum tlb_result { TLB_OTHER, TLB_L1_HIT, TLB_L2_HIT, TLB_ANY_HIT, TLB_MISS };

/* The same facts, whether the kernel gave the level as a number or, as older ones do, as bits. */
struct data_source {
	enum access_kind kind;
	enum memory_level level;
	enum snoop_result snoop;
	enum tlb_result tlb;
	bool is_hit, is_miss; /* at that level */
	bool is_remote;	      /* on another node */
	bool is_locked, waits_for_data, waits_for_address;
};

struct data_source data_src__decode(u64 data_src);

/* The parts in words: "L1 hit", "HitM", "L1 or L2 hit", "No" and " N/A". */
typedef void data_src_printer(u64 data_src, struct outbuf *out);
data_src_printer data_src__print_level, data_src__print_snoop, data_src__print_tlb, data_src__print_lock,
	data_src__print_block;

/* "|OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A", with no padding. */
data_src_printer data_src__print;

/* "4K", or "N/A" for 0. */
void page_size__print(u64 size, struct outbuf *out);
