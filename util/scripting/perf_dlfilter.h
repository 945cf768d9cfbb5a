/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface between perf script and a filter that --dlfilter loads. It is installed as
 * <perf/perf_dlfilter.h>, and perf-dlfilter(1) describes it. The layouts are fixed: members are only ever
 * added at the end, and `size` tells which of them are there.
 */
#ifndef PERF_DLFILTER_H
#define PERF_DLFILTER_H

#include <linux/perf_event.h>
#include <linux/types.h>

#define PERF_DLFILTER_HAS_MACHINE_PID

/* The bits of a sample's `flags`, which only a hardware trace sets. */
enum {
	PERF_DLFILTER_FLAG_BRANCH = 0x1,
	PERF_DLFILTER_FLAG_CALL = 0x2,
	PERF_DLFILTER_FLAG_RETURN = 0x4,
	PERF_DLFILTER_FLAG_CONDITIONAL = 0x8,
	PERF_DLFILTER_FLAG_SYSCALLRET = 0x10,
	PERF_DLFILTER_FLAG_ASYNC = 0x20,
	PERF_DLFILTER_FLAG_INTERRUPT = 0x40,
	PERF_DLFILTER_FLAG_TX_ABORT = 0x80,
	PERF_DLFILTER_FLAG_TRACE_BEGIN = 0x100,
	PERF_DLFILTER_FLAG_TRACE_END = 0x200,
	PERF_DLFILTER_FLAG_IN_TX = 0x400,
	PERF_DLFILTER_FLAG_VMENTRY = 0x800,
	PERF_DLFILTER_FLAG_VMEXIT = 0x1000,
};

/* A sample. It lasts, with all that it points to, until the filter's function returns. */
struct perf_dlfilter_sample {
	__u32 size;
	__u16 ins_lat, p_stage_cyc; /* the second and third parts of a weight */
	__u64 ip;
	__s32 pid, tid;
	__u64 time, addr, id, stream_id, period, weight, transaction;
	__u64 insn_cnt, cyc_cnt;
	__s32 cpu;
	__u32 flags;
	__u64 data_src, phys_addr, data_page_size, code_page_size, cgroup;
	__u8 cpumode;
	__u8 addr_correlates_sym; /* whether resolve_addr() has an answer */
	__u16 misc;
	__u32 raw_size;
	const void *raw_data;
	__u64 brstack_nr;
	const struct perf_branch_entry *brstack;
	__u64 raw_callchain_nr;
	const __u64 *raw_callchain; /* as recorded, with its PERF_CONTEXT_ markers */
	const char *event;
	__s32 machine_pid, vcpu; /* of a guest */
};

/* What is at an address. A pointer is NULL where nothing is known. */
struct perf_dlfilter_al {
	__u32 size;
	__u32 symoff;
	const char *sym;
	__u64 addr, sym_start, sym_end; /* offsets in the object */
	const char *dso;
	__u8 sym_binding; /* an STB_ constant of <elf.h> */
	__u8 is_64_bit;
	__u8 is_kernel_ip;
	__u32 buildid_size;
	__u8 *buildid;

	/* Only resolve_ip() sets these two. */
	__u8 filtered; /* whether perf's own options hide the sample */
	const char *comm;

	void *priv; /* perf's */
};

/* A filter that defines a variable `perf_dlfilter_fns` of this type has it filled in as it is loaded. */
struct perf_dlfilter_fns {
	const struct perf_dlfilter_al *(*resolve_ip)(void *ctx);
	const struct perf_dlfilter_al *(*resolve_addr)(void *ctx);

	/* The values of --dlarg. This one may also be called from start() and stop(). */
	char **(*args)(void *ctx, int *dlargc);

	/* Set al->size first. Returns 0, after which al_cleanup() is due, or -1. */
	__s32 (*resolve_address)(void *ctx, __u64 address, struct perf_dlfilter_al *al);
	const __u8 *(*insn)(void *ctx, __u32 *length);
	const char *(*srcline)(void *ctx, __u32 *line_number);
	struct perf_event_attr *(*attr)(void *ctx);

	/* Copies code of the sample's task. Returns the number of bytes, or -1. */
	__s32 (*object_code)(void *ctx, __u64 ip, void *buf, __u32 len);
	void (*al_cleanup)(void *ctx, struct perf_dlfilter_al *al);
	void *(*reserved[119])(void *);
};

/*
 * A filter defines any of the following. A negative result ends perf with an error. The two filter functions
 * return 1 to drop the sample, and 0 to keep it.
 */
#ifdef __cplusplus
extern "C" {
#endif

int start(void **data, void *ctx);
int stop(void *data, void *ctx);
int filter_event_early(void *data, const struct perf_dlfilter_sample *sample, void *ctx);
int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx);
const char *filter_description(const char **long_description);

#ifdef __cplusplus
}
#endif

#endif
