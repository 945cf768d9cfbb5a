// SPDX-License-Identifier: GPL-2.0
#include "util/ui/dump/describe.h"

#include "util/ui/dump/names.h"

#define NOT_KNOWN "N/A"

/* The level and the TLB fields start with the same three bits. */
#define ACCESS_HIT PERF_MEM_LVL_HIT
#define ACCESS_MISS PERF_MEM_LVL_MISS

#define SNOOP_BITS 5

/* perf's decoders of hardware traces use the lowest of a branch entry's reserved bits. */
#define BRANCH_NOT_TAKEN 1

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

static const char *const branch_types[] = {
	"",	  "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",	"SYSCALL",
	"SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX",
};
static const char *const extended_branch_types[] = {
	"FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1", "ARCH_2", "ARCH_3", "ARCH_4", "ARCH_5",
};
static const char *const speculations[] = { [1] = "SPEC_WRONG_PATH",
					    "NON_SPEC_CORRECT_PATH",
					    "SPEC_CORRECT_PATH" };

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
static void print_level(union perf_mem_data_src src, struct outbuf *out)
{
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

void data_src__print(u64 data_src, struct outbuf *out)
{
	union perf_mem_data_src src = { .val = data_src };

	outbuf__puts(out, "|OP ");
	outbuf__puts(out, first_name(NAMES(operations), src.mem_op, "No"));
	outbuf__puts(out, "|LVL ");
	print_level(src, out);
	outbuf__puts(out, "|SNP ");
	print_alternatives(NAMES(snoops), src.mem_snoop | src.mem_snoopx << SNOOP_BITS, out);
	outbuf__puts(out, "|TLB ");
	print_alternatives(NAMES(tlbs), src.mem_dtlb, out);
	outbuf__puts(out, src.mem_dtlb & ACCESS_HIT ? " hit" : "");
	outbuf__puts(out, src.mem_dtlb & ACCESS_MISS ? " miss" : "");
	outbuf__puts(out, "|LCK ");
	outbuf__puts(out, first_name(NAMES(locks), src.mem_lock, "No"));
	outbuf__puts(out, "|BLK  ");
	if (!src.mem_blk || (src.mem_blk & PERF_MEM_BLK_NA))
		outbuf__puts(out, NOT_KNOWN);
	else
		names__print_bits(NAMES(blocks), src.mem_blk, " ", out);
}

static const char *branch__type(const struct perf_branch_entry *entry)
{
	if (entry->type == PERF_BR_EXTEND_ABI)
		return names__find(NAMES(extended_branch_types), entry->new_type, "");
	return branch_types[entry->type];
}

void branch_flags__print(const struct perf_branch_entry *entry, struct outbuf *out)
{
	outbuf__puts(out, entry->predicted ? "/P" : entry->mispred ? "/M" : "/-");
	outbuf__puts(out, entry->reserved & BRANCH_NOT_TAKEN ? "N" : "");
	outbuf__puts(out, entry->in_tx ? "/X" : "/-");
	outbuf__puts(out, entry->abort ? "/A/" : "/-/");
	outbuf__unsigned(out, entry->cycles, 0);
	outbuf__putc(out, '/');
	outbuf__puts(out, branch__type(entry));
	outbuf__putc(out, '/');
	outbuf__puts(out, names__find(NAMES(speculations), entry->spec, "-"));
	outbuf__putc(out, ' ');
}

void branch_flags__dump(const struct perf_branch_entry *entry, struct outbuf *out)
{
	outbuf__printf(out, "%u cycles %c%c%c%c %x %s %s", (unsigned int)entry->cycles,
		       entry->mispred ? 'M' : ' ', entry->predicted ? 'P' : ' ', entry->abort ? 'A' : ' ',
		       entry->in_tx ? 'T' : ' ', (unsigned int)entry->reserved >> 1, branch__type(entry),
		       names__find(NAMES(speculations), entry->spec, ""));
}
