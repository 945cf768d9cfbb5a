/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a SAMPLE record, and of the sample id that ends the kernel's other records. */
#pragma once

#include "util/data/record.h"
#include "util/event/evlist.h"

/* Arrays point into the record, and may be unaligned. */
struct sample_bytes {
	const u8 *data;
	u32 size;
};

struct sample_words {
	const u8 *data; /* read with load_u64() */
	u32 nr;
};

struct sample_regs {
	u64 abi; /* PERF_SAMPLE_REGS_ABI_NONE in a kernel thread, which then has no values */
	u64 mask;
	struct sample_words values; /* one for each bit of the mask */
};

struct sample_branches {
	const u8 *entries; /* struct perf_branch_entry, the newest first */
	u32 nr;
	u64 hw_index;
	struct sample_words counters;
};

struct counter_value {
	u64 value, id, lost;
};

struct sample_read {
	u64 format; /* the attr's read_format */
	u64 time_enabled, time_running;
	u32 nr;
	struct sample_bytes raw; /* all of it: read with sample_read__value() */
};

/* A field that the event does not sample is 0, or -1 for pid, tid and cpu. */
struct sample {
	struct evsel *evsel;
	u16 misc;
	u8 cpumode;
	bool has_rare_fields; /* for sample__parse_over(): those after `raw` may be other than 0 */
	s32 pid, tid, cpu;
	u64 time, id, stream_id;

	/* Only in SAMPLE records: */
	u64 ip, addr;
	u64 period; /* the event's fixed period where none is sampled */
	struct sample_words callchain;
	struct sample_bytes raw;
	struct sample_regs user_regs, intr_regs;
	struct sample_bytes user_stack; /* the part that was copied, from the stack pointer up */
	u32 user_stack_room;		/* how much could have been */
	struct sample_branches branches;
	struct sample_read read;
	u64 weight; /* with PERF_SAMPLE_WEIGHT_STRUCT, a union perf_sample_weight */
	u64 data_src, transaction, phys_addr, cgroup, data_page_size, code_page_size;
	struct sample_bytes aux;
};

/* Where the user part of its callchain starts, with the marker; or else the callchain's length. */
static inline u32 sample__first_user_entry(const struct sample *sample)
{
	u32 index = 0;

	while (index < sample->callchain.nr &&
	       load_u64(sample->callchain.data, index) != (u64)PERF_CONTEXT_USER)
		index++;
	return index;
}

/* The event that a kernel record belongs to; NULL for a sample whose id the list does not have. */
struct evsel *evlist__event_of(const struct evlist *evlist, const struct record *rec);

/* Only the time of a kernel record, quickly. 0 if it has none. */
u64 record__time(const struct record *rec, const struct evsel *evsel);

/*
 * A quick check for the usual samples of tracepoints, which have fields of one word, a period and raw data.
 * If the record is one of those and is sure to parse, this sets *period and returns true.
 */
bool record__is_plain_raw_sample(const struct record *rec, const struct evsel *evsel, u64 *period);

/* Parses a kernel record: all of a SAMPLE, or the sample id of any other. */
struct error *sample__parse(struct sample *sample, const struct record *rec, struct evsel *evsel)
	__must_check;

/* The same but faster, for a struct that is zeroed or that only this function has filled. */
struct error *sample__parse_over(struct sample *sample, const struct record *rec, struct evsel *evsel)
	__must_check;

/* The size of the sample id that ends this event's other records. */
size_t evsel__sample_id_size(const struct evsel *evsel);

/* Reads the counter values that a READ record and a sample share. */
void sample_read__parse(struct sample_read *read, struct cursor *in, u64 format);
struct counter_value sample_read__value(const struct sample_read *read, u32 index);

/* By perf's register number. */
static inline bool sample_regs__get(const struct sample_regs *regs, unsigned int reg, u64 *value)
{
	if (!regs->values.nr || !(regs->mask & BIT(reg)))
		return false;
	*value = load_u64(regs->values.data, __builtin_popcountll(regs->mask & (BIT(reg) - 1)));
	return true;
}

static inline struct perf_branch_entry sample_branches__entry(const struct sample_branches *branches,
							      u32 index)
{
	struct perf_branch_entry entry;

	memcpy(&entry, branches->entries + index * sizeof(entry), sizeof(entry));
	return entry;
}

/* Part 1, 2 or 3. A weight that has no parts is all the first. */
static inline u64 sample__weight(const struct sample *sample, int part)
{
	union perf_sample_weight weight = { .full = sample->weight };

	if (!evsel__samples(sample->evsel, PERF_SAMPLE_WEIGHT_STRUCT))
		return part == 1 ? weight.full : 0;
	return part == 1 ? weight.var1_dw : part == 2 ? weight.var2_w : weight.var3_w;
}

/* The inverses of sample__parse(), in the layout of sample->evsel. The record must fit its size field. */
void sample__put_record(const struct sample *sample, struct outbuf *out);
void sample__put_id(const struct sample *sample, struct outbuf *out);
