// SPDX-License-Identifier: GPL-2.0
#include "util/data/data-source.h"

#include "lib/names.h"

#define NOT_KNOWN "N/A"

/* The level and the TLB fields start with the same three bits. */
#define ACCESS_HIT PERF_MEM_LVL_HIT
#define ACCESS_MISS PERF_MEM_LVL_MISS

#define SNOOP_BITS 5

/* The numbers of bits within their fields. */
enum { OP_LOAD_BIT = 1, OP_STORE_BIT, OP_PREFETCH_BIT, OP_FETCH_BIT };
enum { SNOOP_HIT_BIT = 2, SNOOP_MISS_BIT, SNOOP_HITM_BIT, SNOOP_PEER_BIT = 6 };
enum { TLB_L1_BIT = 3, TLB_L2_BIT };
enum { FIRST_LEVEL_BIT = 3, FIRST_REMOTE_BIT = 8, FIRST_IO_BIT = 12 };
enum { LOCKED_BIT = 1, BLOCK_DATA_BIT = 1, BLOCK_ADDRESS_BIT };

/* By bit. */
static const char *const operations[] = { NOT_KNOWN, "LOAD", "STORE", "PFETCH", "EXEC" };
static const char *const snoops[] = { NOT_KNOWN, "None", "Hit", "Miss", "HitM", "Fwd", "Peer" };
static const char *const tlbs[] = { NOT_KNOWN, [3] = "L1", "L2", "Walker", "Fault" };
static const char *const locks[] = { NOT_KNOWN, "Yes" };
static const char *const blocks[] = { [1] = "Data", "Addr" };
static const char *const level_bits[] = {
	[3] = "L1",
	"LFB/MAB",
	"L2",
	"L3",
	"Local RAM",
	"Remote RAM (1 hop)",
	"Remote RAM (2 hops)",
	"Remote Cache (1 hop)",
	"Remote Cache (2 hops)",
	"I/O",
	"Uncached",
};

/* By value. */
static const char *const levels[] = {
	[1] = "L1", "L2",	 "L3",	    "L4",  "L2 MHB", "Memory-side Cache", [8] = "Uncached", "CXL",
	"I/O",	    "Any cache", "LFB/MAB", "RAM", "PMEM",
};
static const char *const hops[] = {
	[1] = "core, same node ",
	"node, same socket ",
	"socket, same board ",
	"board ",
};

static const char *first_name(struct names names, u64 bits, const char *fallback)
{
	return bits ? names__find(names, __builtin_ctzll(bits), fallback) : fallback;
}

static void print_alternatives(struct names names, u64 bits, struct outbuf *out)
{
	if (names__print_bits(names, bits, " or ", out) == bits)
		outbuf__puts(out, NOT_KNOWN);
}

/* A newer kernel gives the level as a number, and an older one as bits. */
void data_src__print_level(u64 data_src, struct outbuf *out)
{
	union perf_mem_data_src src = { .val = data_src };

	if (src.mem_lvl_num && src.mem_lvl_num != PERF_MEM_LVLNUM_NA) {
		const char *level = names__find(NAMES(levels), src.mem_lvl_num, NULL);

		outbuf__puts(out, src.mem_remote ? "Remote " : "");
		outbuf__puts(out, names__find(NAMES(hops), src.mem_hops, ""));
		if (level)
			outbuf__puts(out, level);
		else
			outbuf__printf(out, "Unknown level %u", (unsigned int)src.mem_lvl_num);
	} else if (names__print_bits(NAMES(level_bits), src.mem_lvl, " or ", out) == src.mem_lvl) {
		outbuf__puts(out, NOT_KNOWN);
		return;
	}
	outbuf__puts(out, src.mem_lvl & ACCESS_HIT ? " hit" : src.mem_lvl & ACCESS_MISS ? " miss" : " ");
}

static u64 snoop_bits(union perf_mem_data_src src)
{
	return src.mem_snoop | src.mem_snoopx << SNOOP_BITS;
}

void data_src__print_snoop(u64 data_src, struct outbuf *out)
{
	print_alternatives(NAMES(snoops), snoop_bits((union perf_mem_data_src){ .val = data_src }), out);
}

void data_src__print_tlb(u64 data_src, struct outbuf *out)
{
	union perf_mem_data_src src = { .val = data_src };

	print_alternatives(NAMES(tlbs), src.mem_dtlb, out);
	outbuf__puts(out, src.mem_dtlb & ACCESS_HIT ? " hit" : "");
	outbuf__puts(out, src.mem_dtlb & ACCESS_MISS ? " miss" : "");
}

void data_src__print_lock(u64 data_src, struct outbuf *out)
{
	union perf_mem_data_src src = { .val = data_src };

	outbuf__puts(out, first_name(NAMES(locks), src.mem_lock, "No"));
}

void data_src__print_block(u64 data_src, struct outbuf *out)
{
	union perf_mem_data_src src = { .val = data_src };

	outbuf__putc(out, ' ');
	if (!src.mem_blk || (src.mem_blk & PERF_MEM_BLK_NA))
		outbuf__puts(out, NOT_KNOWN);
	else
		names__print_bits(NAMES(blocks), src.mem_blk, " ", out);
}

void data_src__print(u64 data_src, struct outbuf *out)
{
	union perf_mem_data_src src = { .val = data_src };

	outbuf__puts(out, "|OP ");
	outbuf__puts(out, first_name(NAMES(operations), src.mem_op, "No"));
	outbuf__puts(out, "|LVL ");
	data_src__print_level(data_src, out);
	outbuf__puts(out, "|SNP ");
	data_src__print_snoop(data_src, out);
	outbuf__puts(out, "|TLB ");
	data_src__print_tlb(data_src, out);
	outbuf__puts(out, "|LCK ");
	data_src__print_lock(data_src, out);
	outbuf__puts(out, "|BLK ");
	data_src__print_block(data_src, out);
}

void page_size__print(u64 size, struct outbuf *out)
{
	const char *unit = "BKMGT";

	for (; size >= KB && unit[1]; unit++)
		size /= KB;
	if (size)
		outbuf__printf(out, "%" PRIu64 "%c", size, *unit);
	else
		outbuf__puts(out, NOT_KNOWN);
}

static enum access_kind decode_kind(u64 bits)
{
	if (bits & BIT(OP_LOAD_BIT))
		return bits & BIT(OP_STORE_BIT) ? ACCESS_LOAD_STORE : ACCESS_LOAD;
	if (bits & BIT(OP_STORE_BIT))
		return ACCESS_STORE;
	if (bits & BIT(OP_PREFETCH_BIT))
		return ACCESS_PREFETCH;
	return bits & BIT(OP_FETCH_BIT) ? ACCESS_FETCH : ACCESS_OTHER;
}

static enum memory_level decode_level(union perf_mem_data_src src)
{
	static const enum memory_level by_bit[] = {
		LEVEL_L1,  LEVEL_FILL_BUFFER, LEVEL_L2,	       LEVEL_L3, LEVEL_RAM,	 LEVEL_RAM,
		LEVEL_RAM, LEVEL_ANY_CACHE,   LEVEL_ANY_CACHE, LEVEL_IO, LEVEL_UNCACHED,
	};
	u64 bits = src.mem_lvl >> FIRST_LEVEL_BIT;

	if (src.mem_lvl_num && src.mem_lvl_num != PERF_MEM_LVLNUM_NA)
		return src.mem_lvl_num;
	return bits ? by_bit[__builtin_ctzll(bits)] : LEVEL_UNKNOWN;
}

static enum snoop_result decode_snoop(u64 bits)
{
	if (bits & BIT(SNOOP_HITM_BIT))
		return SNOOP_HITM;
	if (bits & BIT(SNOOP_PEER_BIT))
		return SNOOP_PEER;
	if (bits & BIT(SNOOP_HIT_BIT))
		return SNOOP_HIT;
	return bits & BIT(SNOOP_MISS_BIT) ? SNOOP_MISS : SNOOP_OTHER;
}

static enum tlb_result decode_tlb(u64 bits)
{
	bool in_first = bits & BIT(TLB_L1_BIT), in_second = bits & BIT(TLB_L2_BIT);

	if (!(bits & ACCESS_HIT))
		return bits & ACCESS_MISS ? TLB_MISS : TLB_OTHER;
	if (in_first == in_second)
		return TLB_ANY_HIT;
	return in_first ? TLB_L1_HIT : TLB_L2_HIT;
}

struct data_source data_src__decode(u64 data_src)
{
	union perf_mem_data_src src = { .val = data_src };

	return (struct data_source){
		.kind = decode_kind(src.mem_op),
		.level = decode_level(src),
		.snoop = decode_snoop(snoop_bits(src)),
		.tlb = decode_tlb(src.mem_dtlb),
		.is_hit = src.mem_lvl & ACCESS_HIT,
		.is_miss = src.mem_lvl & ACCESS_MISS,
		.is_remote = src.mem_remote || (src.mem_lvl & (BIT(FIRST_IO_BIT) - BIT(FIRST_REMOTE_BIT))),
		.is_locked = src.mem_lock & BIT(LOCKED_BIT),
		.waits_for_data = src.mem_blk & BIT(BLOCK_DATA_BIT),
		.waits_for_address = src.mem_blk & BIT(BLOCK_ADDRESS_BIT),
	};
}
