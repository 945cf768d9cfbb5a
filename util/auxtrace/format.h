/* SPDX-License-Identifier: GPL-2.0 */
/* How hardware traces, and the events made of them, lie in a recording. */
#pragma once

#include "util/data/record.h"

/* What an AUXTRACE_INFO record starts with. A reserved u32 and the kind's own u64 words follow. */
enum aux_kind {
	AUX_INTEL_PT = 1,
	AUX_INTEL_BTS,
	AUX_CORESIGHT,
	AUX_ARM_SPE,
	AUX_S390_CPUMSF,
	AUX_HISI_PTT,
	NR_AUX_KINDS
};

/* Older recorders wrote fewer. A name that ends in _MASK is that of bits in the event's config. */
enum pt_info_word {
	PT_INFO_PMU_TYPE,
	PT_INFO_TIME_SHIFT,
	PT_INFO_TIME_MULT,
	PT_INFO_TIME_ZERO,
	PT_INFO_HAS_TIME_ZERO,
	PT_INFO_TSC_MASK,
	PT_INFO_NORETCOMP_MASK,
	PT_INFO_SWITCHES, /* 0 for none, 2 for SWITCH records, 3 for SWITCH_CPU_WIDE */
	PT_INFO_IS_SNAPSHOT,
	PT_INFO_IS_PER_CPU,
	PT_INFO_MTC_MASK,
	PT_INFO_MTC_PERIOD_MASK,
	PT_INFO_TSC_PER_CTC_NUMERATOR,
	PT_INFO_TSC_PER_CTC_DENOMINATOR,
	PT_INFO_CYC_MASK,
	PT_INFO_NOMINAL_RATIO,
	PT_INFO_FILTER_LENGTH,
	NR_PT_INFO_WORDS,
};

/*
 * The body of an AUXTRACE record, which `size` bytes of trace follow, padded with zeros to a multiple of 8.
 */
struct aux_header {
	u64 size;
	u64 position;  /* of the first byte, among all that the ring has had */
	u64 reference; /* the CPU's counter when the bytes were taken */
	u32 ring;
	s32 tid, cpu;
	u32 reserved;
};

static inline struct aux_header aux_header__parse(struct cursor *in)
{
	struct aux_header header = {};

	header.size = cursor__u64(in);
	header.position = cursor__u64(in);
	header.reference = cursor__u64(in);
	header.ring = cursor__u32(in);
	header.tid = (s32)cursor__u32(in);
	header.cpu = (s32)cursor__u32(in);
	return header;
}

/* From the CPU's counter to the recording's clock, as TIME_CONV tells. `mult` is 0 if that is not known. */
struct time_conv {
	u64 shift, mult, zero;
};

static inline u64 time_conv__to_time(const struct time_conv *conv, u64 ticks)
{
	return conv->zero + (ticks >> conv->shift) * conv->mult +
	       (((ticks & (BIT(conv->shift) - 1)) * conv->mult) >> conv->shift);
}

/* Decoded events have ids from here on, far from those that the kernel has given to the recording's own. */
#define FIRST_SYNTH_ID 1000000000

/* The attr type of events that only a decoder makes. Their config is one of these, and their data raw. */
#define EVENT_TYPE_SYNTH (UINT32_C(1) << 31)

enum synth_config {
	SYNTH_PTWRITE, /* u32 has_ip, u64 payload */
	SYNTH_MWAIT,   /* u32 0, u32 hints, u32 extensions */
	SYNTH_PWRE,    /* u32 0, u64: bit 7 by hardware, 8-11 sub-state, 12-15 state */
	SYNTH_EXSTOP,  /* u32 has_ip */
	SYNTH_PWRX,    /* u32 0, u64: bits 0-3 deepest state, 4-7 last state, 8-11 reason */
	SYNTH_CBR,     /* u32: bits 0-7 ratio, 16-23 nominal ratio; u64 kHz */
	SYNTH_PSB,     /* u32 0, u64 position in the trace */
	NR_SYNTH_CONFIGS,
};

/* The codes of AUXTRACE_ERROR records. */
enum trace_error {
	TRACE_BAD_PACKET = 3,
	TRACE_NO_CODE = 5,
	TRACE_MISMATCH = 6,
	TRACE_OVERFLOW = 7,
	TRACE_LOST = 8,
	TRACE_ENDLESS_LOOP = 10,
};
