/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's perf ABI, as perf_event_open(2) describes it.
 *
 * A recording may come from a newer kernel than the one whose headers perf was built with, and perf may run
 * on one. So this file takes the place of <linux/perf_event.h>, with the same names, and the program is the
 * same on whichever distribution it is built. The test "abi:" compares every value and layout here with the
 * system's header.
 */
#pragma once

#include <linux/ioctl.h>
#include <linux/types.h>

#include "lib/compiler.h"

#ifdef _LINUX_PERF_EVENT_H
#error "Include util/event/abi.h in place of <linux/perf_event.h>."
#endif

/* This keeps libpfm's headers from declaring the ABI once more. */
#define _LINUX_PERF_EVENT_H

/* ---- Describing an event ---- */

/* attr.type. Any higher number is that of a PMU in sysfs. */
enum perf_type_id {
	PERF_TYPE_HARDWARE = 0,
	PERF_TYPE_SOFTWARE = 1,
	PERF_TYPE_TRACEPOINT = 2,
	PERF_TYPE_HW_CACHE = 3,
	PERF_TYPE_RAW = 4,
	PERF_TYPE_BREAKPOINT = 5,
	PERF_TYPE_MAX = 6,
};

/* The high half of a hardware or cache event's config may name the PMU that is to count it. */
#define PERF_PMU_TYPE_SHIFT 32
#define PERF_HW_EVENT_MASK 0xffffffff

/* attr.config, for PERF_TYPE_HARDWARE. */
enum perf_hw_id {
	PERF_COUNT_HW_CPU_CYCLES = 0,
	PERF_COUNT_HW_INSTRUCTIONS = 1,
	PERF_COUNT_HW_CACHE_REFERENCES = 2,
	PERF_COUNT_HW_CACHE_MISSES = 3,
	PERF_COUNT_HW_BRANCH_INSTRUCTIONS = 4,
	PERF_COUNT_HW_BRANCH_MISSES = 5,
	PERF_COUNT_HW_BUS_CYCLES = 6,
	PERF_COUNT_HW_STALLED_CYCLES_FRONTEND = 7,
	PERF_COUNT_HW_STALLED_CYCLES_BACKEND = 8,
	PERF_COUNT_HW_REF_CPU_CYCLES = 9,
	PERF_COUNT_HW_MAX = 10,
};

/* attr.config, for PERF_TYPE_HW_CACHE: its three lowest bytes are a cache, an operation and a result. */
enum {
	PERF_COUNT_HW_CACHE_L1D = 0,
	PERF_COUNT_HW_CACHE_L1I = 1,
	PERF_COUNT_HW_CACHE_LL = 2,
	PERF_COUNT_HW_CACHE_DTLB = 3,
	PERF_COUNT_HW_CACHE_ITLB = 4,
	PERF_COUNT_HW_CACHE_BPU = 5,
	PERF_COUNT_HW_CACHE_NODE = 6,
	PERF_COUNT_HW_CACHE_MAX = 7,
};

enum {
	PERF_COUNT_HW_CACHE_OP_READ = 0,
	PERF_COUNT_HW_CACHE_OP_WRITE = 1,
	PERF_COUNT_HW_CACHE_OP_PREFETCH = 2,
	PERF_COUNT_HW_CACHE_OP_MAX = 3,
};

enum {
	PERF_COUNT_HW_CACHE_RESULT_ACCESS = 0,
	PERF_COUNT_HW_CACHE_RESULT_MISS = 1,
	PERF_COUNT_HW_CACHE_RESULT_MAX = 2,
};

/* attr.config, for PERF_TYPE_SOFTWARE. */
enum perf_sw_ids {
	PERF_COUNT_SW_CPU_CLOCK = 0,
	PERF_COUNT_SW_TASK_CLOCK = 1,
	PERF_COUNT_SW_PAGE_FAULTS = 2,
	PERF_COUNT_SW_CONTEXT_SWITCHES = 3,
	PERF_COUNT_SW_CPU_MIGRATIONS = 4,
	PERF_COUNT_SW_PAGE_FAULTS_MIN = 5,
	PERF_COUNT_SW_PAGE_FAULTS_MAJ = 6,
	PERF_COUNT_SW_ALIGNMENT_FAULTS = 7,
	PERF_COUNT_SW_EMULATION_FAULTS = 8,
	PERF_COUNT_SW_DUMMY = 9,
	PERF_COUNT_SW_BPF_OUTPUT = 10,
	PERF_COUNT_SW_CGROUP_SWITCHES = 11,
	PERF_COUNT_SW_MAX = 12,
};

/* attr.sample_type: the fields that each sample has. */
enum {
	PERF_SAMPLE_IP = 1 << 0,
	PERF_SAMPLE_TID = 1 << 1,
	PERF_SAMPLE_TIME = 1 << 2,
	PERF_SAMPLE_ADDR = 1 << 3,
	PERF_SAMPLE_READ = 1 << 4,
	PERF_SAMPLE_CALLCHAIN = 1 << 5,
	PERF_SAMPLE_ID = 1 << 6,
	PERF_SAMPLE_CPU = 1 << 7,
	PERF_SAMPLE_PERIOD = 1 << 8,
	PERF_SAMPLE_STREAM_ID = 1 << 9,
	PERF_SAMPLE_RAW = 1 << 10,
	PERF_SAMPLE_BRANCH_STACK = 1 << 11,
	PERF_SAMPLE_REGS_USER = 1 << 12,
	PERF_SAMPLE_STACK_USER = 1 << 13,
	PERF_SAMPLE_WEIGHT = 1 << 14,
	PERF_SAMPLE_DATA_SRC = 1 << 15,
	PERF_SAMPLE_IDENTIFIER = 1 << 16,
	PERF_SAMPLE_TRANSACTION = 1 << 17,
	PERF_SAMPLE_REGS_INTR = 1 << 18,
	PERF_SAMPLE_PHYS_ADDR = 1 << 19,
	PERF_SAMPLE_AUX = 1 << 20,
	PERF_SAMPLE_CGROUP = 1 << 21,
	PERF_SAMPLE_DATA_PAGE_SIZE = 1 << 22,
	PERF_SAMPLE_CODE_PAGE_SIZE = 1 << 23,
	PERF_SAMPLE_WEIGHT_STRUCT = 1 << 24,
	PERF_SAMPLE_MAX = 1 << 25,
};

#define PERF_SAMPLE_WEIGHT_TYPE (PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT)

/* attr.branch_sample_type: which branches are recorded, and what is told of each. */
enum {
	PERF_SAMPLE_BRANCH_USER = 1 << 0,
	PERF_SAMPLE_BRANCH_KERNEL = 1 << 1,
	PERF_SAMPLE_BRANCH_HV = 1 << 2,
	PERF_SAMPLE_BRANCH_ANY = 1 << 3,
	PERF_SAMPLE_BRANCH_ANY_CALL = 1 << 4,
	PERF_SAMPLE_BRANCH_ANY_RETURN = 1 << 5,
	PERF_SAMPLE_BRANCH_IND_CALL = 1 << 6,
	PERF_SAMPLE_BRANCH_ABORT_TX = 1 << 7,
	PERF_SAMPLE_BRANCH_IN_TX = 1 << 8,
	PERF_SAMPLE_BRANCH_NO_TX = 1 << 9,
	PERF_SAMPLE_BRANCH_COND = 1 << 10,
	PERF_SAMPLE_BRANCH_CALL_STACK = 1 << 11,
	PERF_SAMPLE_BRANCH_IND_JUMP = 1 << 12,
	PERF_SAMPLE_BRANCH_CALL = 1 << 13,
	PERF_SAMPLE_BRANCH_NO_FLAGS = 1 << 14,
	PERF_SAMPLE_BRANCH_NO_CYCLES = 1 << 15,
	PERF_SAMPLE_BRANCH_TYPE_SAVE = 1 << 16,
	PERF_SAMPLE_BRANCH_HW_INDEX = 1 << 17,
	PERF_SAMPLE_BRANCH_PRIV_SAVE = 1 << 18,
};

#define KERNEL_SAMPLE_BRANCH_COUNTERS BIT(19)
#define PERF_SAMPLE_BRANCH_PLM_ALL \
	(PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_HV)

/* attr.read_format: what read() gives besides the count. */
enum {
	PERF_FORMAT_TOTAL_TIME_ENABLED = 1 << 0,
	PERF_FORMAT_TOTAL_TIME_RUNNING = 1 << 1,
	PERF_FORMAT_ID = 1 << 2,
	PERF_FORMAT_GROUP = 1 << 3,
	PERF_FORMAT_LOST = 1 << 4,
	PERF_FORMAT_MAX = 1 << 5,
};

/* attr.size: the structure grows at its end, and these are the sizes that it has had. */
#define PERF_ATTR_SIZE_VER0 64
#define PERF_ATTR_SIZE_VER1 72
#define PERF_ATTR_SIZE_VER2 80
#define PERF_ATTR_SIZE_VER3 96
#define PERF_ATTR_SIZE_VER4 104
#define PERF_ATTR_SIZE_VER5 112
#define PERF_ATTR_SIZE_VER6 120
#define PERF_ATTR_SIZE_VER7 128
#define ATTR_SIZE_6_1 128
#define ATTR_SIZE_7_3 144

#define MAX_PRECISE_IP 3

/* As Linux 6.1 has it. */
struct perf_event_attr {
	__u32 type, size;
	__u64 config;
	union {
		__u64 sample_period, sample_freq;
	};
	__u64 sample_type, read_format;
	__u64 disabled : 1, inherit : 1, pinned : 1, exclusive : 1, exclude_user : 1, exclude_kernel : 1,
		exclude_hv : 1, exclude_idle : 1, mmap : 1, comm : 1, freq : 1, inherit_stat : 1,
		enable_on_exec : 1, task : 1, watermark : 1, precise_ip : 2, mmap_data : 1, sample_id_all : 1,
		exclude_host : 1, exclude_guest : 1, exclude_callchain_kernel : 1, exclude_callchain_user : 1,
		mmap2 : 1, comm_exec : 1, use_clockid : 1, context_switch : 1, write_backward : 1,
		namespaces : 1, ksymbol : 1, bpf_event : 1, aux_output : 1, cgroup : 1, text_poke : 1,
		build_id : 1, inherit_thread : 1, remove_on_exec : 1, sigtrap : 1, __reserved_1 : 26;
	union {
		__u32 wakeup_events, wakeup_watermark;
	};
	__u32 bp_type;
	union {
		__u64 config1, bp_addr, kprobe_func, uprobe_path;
	};
	union {
		__u64 config2, bp_len, kprobe_addr, probe_offset;
	};
	__u64 branch_sample_type, sample_regs_user;
	__u32 sample_stack_user;
	__s32 clockid;
	__u64 sample_regs_intr;
	__u32 aux_watermark;
	__u16 sample_max_stack, __reserved_2;
	__u32 aux_sample_size, __reserved_3;
	__u64 sig_data;
};

/* Lies over struct perf_event_attr, and names only the fields that came after 6.1. */
struct perf_event_attr_newer {
	u8 before_flags[40];
	u64 : 38, defer_callchain : 1, defer_output : 1, : 24;
	u8 before_aux_action[68];
	u32 aux_action;
	u64 sig_data;
	u64 config3;
	u64 config4;
};

_Static_assert(sizeof(struct perf_event_attr) == ATTR_SIZE_6_1, "the fields are out of place");
_Static_assert(sizeof(struct perf_event_attr_newer) == ATTR_SIZE_7_3, "the newer fields are out of place");

/* ---- Opening and controlling it ---- */

#define PERF_FLAG_FD_NO_GROUP 1UL
#define PERF_FLAG_FD_OUTPUT 2UL
#define PERF_FLAG_PID_CGROUP 4UL
#define PERF_FLAG_FD_CLOEXEC 8UL

#define PERF_EVENT_IOC_ENABLE _IO('$', 0)
#define PERF_EVENT_IOC_DISABLE _IO('$', 1)
#define PERF_EVENT_IOC_REFRESH _IO('$', 2)
#define PERF_EVENT_IOC_RESET _IO('$', 3)
#define PERF_EVENT_IOC_PERIOD _IOW('$', 4, __u64)
#define PERF_EVENT_IOC_SET_OUTPUT _IO('$', 5)
#define PERF_EVENT_IOC_SET_FILTER _IOW('$', 6, char *)
#define PERF_EVENT_IOC_ID _IOR('$', 7, __u64 *)
#define PERF_EVENT_IOC_SET_BPF _IOW('$', 8, __u32)
#define PERF_EVENT_IOC_PAUSE_OUTPUT _IOW('$', 9, __u32)

/* As the argument of an ioctl, applies it to the event's whole group. */
#define PERF_IOC_FLAG_GROUP 1

/* The first page of an event's mapping. The ring follows it. */
struct perf_event_mmap_page {
	__u32 version, compat_version;
	__u32 lock; /* changes whenever the kernel updates the fields up to time_mask */
	__u32 index;
	__s64 offset;
	__u64 time_enabled, time_running;
	union {
		__u64 capabilities;
		struct {
			__u64 : 2, cap_user_rdpmc : 1, cap_user_time : 1, cap_user_time_zero : 1,
				cap_user_time_short : 1;
		};
	};
	__u16 pmc_width, time_shift;
	__u32 time_mult;
	__u64 time_offset, time_zero;
	__u32 size, : 32;
	__u64 time_cycles, time_mask;
	__u8 up_to_1024[928];
	__u64 data_head, data_tail, data_offset, data_size;
	__u64 aux_head, aux_tail, aux_offset, aux_size;
};

/* ---- Its records ---- */

struct perf_event_header {
	__u32 type;
	__u16 misc, size;
};

/* header.type */
enum perf_event_type {
	PERF_RECORD_MMAP = 1,
	PERF_RECORD_LOST = 2,
	PERF_RECORD_COMM = 3,
	PERF_RECORD_EXIT = 4,
	PERF_RECORD_THROTTLE = 5,
	PERF_RECORD_UNTHROTTLE = 6,
	PERF_RECORD_FORK = 7,
	PERF_RECORD_READ = 8,
	PERF_RECORD_SAMPLE = 9,
	PERF_RECORD_MMAP2 = 10,
	PERF_RECORD_AUX = 11,
	PERF_RECORD_ITRACE_START = 12,
	PERF_RECORD_LOST_SAMPLES = 13,
	PERF_RECORD_SWITCH = 14,
	PERF_RECORD_SWITCH_CPU_WIDE = 15,
	PERF_RECORD_NAMESPACES = 16,
	PERF_RECORD_KSYMBOL = 17,
	PERF_RECORD_BPF_EVENT = 18,
	PERF_RECORD_CGROUP = 19,
	PERF_RECORD_TEXT_POKE = 20,
	PERF_RECORD_AUX_OUTPUT_HW_ID = 21,
};

#define KERNEL_RECORD_CALLCHAIN_DEFERRED 22

/* header.misc: the low bits give the mode that the CPU was in. */
#define PERF_RECORD_MISC_CPUMODE_MASK 7
#define PERF_RECORD_MISC_CPUMODE_UNKNOWN 0
#define PERF_RECORD_MISC_KERNEL 1
#define PERF_RECORD_MISC_USER 2
#define PERF_RECORD_MISC_HYPERVISOR 3
#define PERF_RECORD_MISC_GUEST_KERNEL 4
#define PERF_RECORD_MISC_GUEST_USER 5

/* What a high bit means depends on the type of the record. */
#define PERF_RECORD_MISC_PROC_MAP_PARSE_TIMEOUT 0x1000
#define PERF_RECORD_MISC_MMAP_DATA 0x2000
#define PERF_RECORD_MISC_COMM_EXEC 0x2000
#define PERF_RECORD_MISC_FORK_EXEC 0x2000
#define PERF_RECORD_MISC_SWITCH_OUT 0x2000
#define PERF_RECORD_MISC_EXACT_IP 0x4000
#define PERF_RECORD_MISC_SWITCH_OUT_PREEMPT 0x4000
#define PERF_RECORD_MISC_MMAP_BUILD_ID 0x4000

/* The order of the entries in PERF_RECORD_NAMESPACES. */
enum {
	NET_NS_INDEX = 0,
	UTS_NS_INDEX = 1,
	IPC_NS_INDEX = 2,
	PID_NS_INDEX = 3,
	USER_NS_INDEX = 4,
	MNT_NS_INDEX = 5,
	CGROUP_NS_INDEX = 6,
	NR_NAMESPACES = 7,
};

enum {
	PERF_RECORD_KSYMBOL_TYPE_UNKNOWN = 0,
	PERF_RECORD_KSYMBOL_TYPE_BPF = 1,
	PERF_RECORD_KSYMBOL_TYPE_OOL = 2,
};

#define PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER 1

enum {
	PERF_BPF_EVENT_UNKNOWN = 0,
	PERF_BPF_EVENT_PROG_LOAD = 1,
	PERF_BPF_EVENT_PROG_UNLOAD = 2,
};

#define PERF_AUX_FLAG_TRUNCATED 1
#define PERF_AUX_FLAG_OVERWRITE 2
#define PERF_AUX_FLAG_PARTIAL 4
#define PERF_AUX_FLAG_COLLISION 8

/* ---- The fields of a sample ---- */

/* The default of the sysctl kernel.perf_event_max_stack. */
#define PERF_MAX_STACK_DEPTH 127

/* In a callchain, a value from PERF_CONTEXT_MAX up is no address: it says whose frames follow. */
#define PERF_CONTEXT_HV ((u64)-32)
#define PERF_CONTEXT_KERNEL ((u64)-128)
#define PERF_CONTEXT_USER ((u64)-512)
#define KERNEL_CONTEXT_USER_DEFERRED ((u64)-640)
#define PERF_CONTEXT_GUEST ((u64)-2048)
#define PERF_CONTEXT_GUEST_KERNEL ((u64)-2176)
#define PERF_CONTEXT_GUEST_USER ((u64)-2560)
#define PERF_CONTEXT_MAX ((u64)-4095)

/* The word before a sample's registers. */
enum {
	PERF_SAMPLE_REGS_ABI_NONE = 0,
	PERF_SAMPLE_REGS_ABI_32 = 1,
	PERF_SAMPLE_REGS_ABI_64 = 2,
};

struct perf_branch_entry {
	__u64 from, to;
	__u64 mispred : 1, predicted : 1, in_tx : 1, abort : 1, cycles : 16, type : 4, spec : 2, new_type : 4,
		priv : 3, reserved : 31;
};

/* branch_entry.type. With PERF_BR_EXTEND_ABI, the kind of branch is in new_type. */
enum {
	PERF_BR_UNKNOWN = 0,
	PERF_BR_COND = 1,
	PERF_BR_UNCOND = 2,
	PERF_BR_IND = 3,
	PERF_BR_CALL = 4,
	PERF_BR_IND_CALL = 5,
	PERF_BR_RET = 6,
	PERF_BR_SYSCALL = 7,
	PERF_BR_SYSRET = 8,
	PERF_BR_COND_CALL = 9,
	PERF_BR_COND_RET = 10,
	PERF_BR_ERET = 11,
	PERF_BR_IRQ = 12,
	PERF_BR_SERROR = 13,
	PERF_BR_NO_TX = 14,
	PERF_BR_EXTEND_ABI = 15,
};

/* These two are laid out so that the 64-bit value means the same in either byte order. */
union perf_mem_data_src {
	__u64 val;
	struct {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
		__u64 mem_op : 5, mem_lvl : 14, mem_snoop : 5, mem_lock : 2, mem_dtlb : 7, mem_lvl_num : 4,
			mem_remote : 1, mem_snoopx : 2, mem_blk : 3, mem_hops : 3, : 18;
#else
		__u64 : 18, mem_hops : 3, mem_blk : 3, mem_snoopx : 2, mem_remote : 1, mem_lvl_num : 4,
			mem_dtlb : 7, mem_lock : 2, mem_snoop : 5, mem_lvl : 14, mem_op : 5;
#endif
	};
};

union perf_sample_weight {
	__u64 full;
	struct {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
		__u32 var1_dw;
		__u16 var2_w, var3_w;
#else
		__u16 var3_w, var2_w;
		__u32 var1_dw;
#endif
	};
};

#define PERF_MEM_OP_NA 0x1 /* libpfm declares perf_mem_data_src itself unless it finds this */
#define PERF_MEM_LVL_HIT 0x2
#define PERF_MEM_LVL_MISS 0x4
#define PERF_MEM_LVLNUM_NA 0xf
#define PERF_MEM_BLK_NA 0x1
