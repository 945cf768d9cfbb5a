// SPDX-License-Identifier: GPL-2.0
/*
 * Top-down analysis. A core can start a few operations in each cycle, and each such chance is a *slot*. Level
 * 1 tells what became of the slots, and level 2 divides each of its shares in two.
 */
#include "util/event/metrics/definition.h"

#define PART(name, formula)   \
	{                     \
		name, formula \
	}
#define SHARE(level, name, formula, description)                           \
	{                                                                  \
		name, formula, "TopdownL" #level, description, "%", 100, 1 \
	}

#define FRONTEND "Slots for which the front end had no operation ready"
#define BACKEND "Slots in which the back end could take no operation"
#define SPECULATION "Slots spent on operations that were thrown away, and on recovering"
#define RETIRING "Slots spent on operations that were completed"
#define LATENCY "Front-end slots lost in cycles that delivered nothing"
#define BANDWIDTH "Front-end slots lost in cycles that delivered too little"
#define MISPREDICTS "Slots wasted by mispredicted branches"
#define CLEARS "Slots wasted by other restarts of the pipeline"
#define MEMORY "Back-end slots lost to waiting for memory"
#define CORE "Back-end slots lost to busy units and to dependencies"
#define HEAVY "Retired slots of instructions that take several operations"
#define LIGHT "Retired slots of simple instructions"

/* clang-format off */

/*
 * Intel since Ice Lake. The driver publishes the fields of the PERF_METRICS register as events, and the
 * efficient cores' own events of level 1 under the same names: the td_* attributes of
 * arch/x86/events/intel/core.c. The four shares add up to all the slots.
 */
static const struct metric_definition intel[] = {
	PART("all_slots", "topdown\\-retiring + topdown\\-bad\\-spec + topdown\\-fe\\-bound + topdown\\-be\\-bound"),
	SHARE(1, "tma_frontend_bound", "topdown\\-fe\\-bound / all_slots", FRONTEND),
	SHARE(1, "tma_bad_speculation", "topdown\\-bad\\-spec / all_slots", SPECULATION),
	SHARE(1, "tma_backend_bound", "topdown\\-be\\-bound / all_slots", BACKEND),
	SHARE(1, "tma_retiring", "topdown\\-retiring / all_slots", RETIRING),
	{},
};

/* Since Golden Cove, the same register has one half of each share. */
static const struct metric_definition golden_cove[] = {
	SHARE(2, "tma_fetch_latency", "topdown\\-fetch\\-lat / all_slots", LATENCY),
	SHARE(2, "tma_branch_mispredicts", "topdown\\-br\\-mispredict / all_slots", MISPREDICTS),
	SHARE(2, "tma_memory_bound", "topdown\\-mem\\-bound / all_slots", MEMORY),
	SHARE(2, "tma_heavy_operations", "topdown\\-heavy\\-ops / all_slots", HEAVY),
	{},
};

/* Before that they come from other events: Intel's TMA formulas and event codes for Ice Lake, as Linux 6.12 publishes them. */
#define SUNNY_COVE "GenuineIntel-6-(6[AC]|7[DE]|8[CD]|A7)"

static const struct metric_definition sunny_cove[] = {
	SHARE(2, "tma_fetch_latency", "min(5 * cycles_without_uops / all_slots, tma_frontend_bound)", LATENCY),
	SHARE(2, "tma_branch_mispredicts", "tma_bad_speculation * d_ratio(retired_mispredicts, retired_mispredicts + machine_clears)", MISPREDICTS),
	SHARE(2, "tma_memory_bound", "tma_backend_bound * d_ratio(memory_stalls + store_stalls, "
	      "all_stalls + store_stalls + one_port_used + tma_retiring * two_ports_used)", MEMORY),
	SHARE(2, "tma_heavy_operations", "d_ratio(retired_slots, issued_uops) * microcode_uops / all_slots + "
	      "tma_retiring * d_ratio(decoder0_uops - decoder0_cycles, decoded_uops)", HEAVY),
	{},
};

static const struct event_definition sunny_cove_events[] = {
	{ "cycles_without_uops", "event=0x9c,umask=0x01,cmask=5" },	/* IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE */
	{ "retired_mispredicts", "event=0xc5" },			/* BR_MISP_RETIRED.ALL_BRANCHES */
	{ "machine_clears", "event=0xc3,umask=0x01,cmask=1,edge=1" },	/* MACHINE_CLEARS.COUNT */
	{ "memory_stalls", "event=0xa3,umask=0x14,cmask=20" },		/* CYCLE_ACTIVITY.STALLS_MEM_ANY */
	{ "all_stalls", "event=0xa3,umask=0x04,cmask=4" },		/* CYCLE_ACTIVITY.STALLS_TOTAL */
	{ "store_stalls", "event=0xa6,umask=0x40,cmask=2" },		/* EXE_ACTIVITY.BOUND_ON_STORES */
	{ "one_port_used", "event=0xa6,umask=0x02" },			/* EXE_ACTIVITY.1_PORTS_UTIL */
	{ "two_ports_used", "event=0xa6,umask=0x04" },			/* EXE_ACTIVITY.2_PORTS_UTIL */
	{ "retired_slots", "event=0xc2,umask=0x02" },			/* UOPS_RETIRED.SLOTS */
	{ "issued_uops", "event=0x0e,umask=0x01" },			/* UOPS_ISSUED.ANY */
	{ "microcode_uops", "event=0x79,umask=0x30", 4 },		/* IDQ.MS_UOPS */
	{ "decoded_uops", "event=0x79,umask=0x04", 4 },			/* IDQ.MITE_UOPS */
	{ "decoder0_uops", "event=0x56,umask=0x01", 4 },		/* UOPS_DECODED.DEC0 */
	{ "decoder0_cycles", "event=0x56,umask=0x01,cmask=1", 4 },
	{},
};

static const struct metric_definition intel_remainders[] = {
	SHARE(2, "tma_fetch_bandwidth", "max(tma_frontend_bound - tma_fetch_latency, 0)", BANDWIDTH),
	SHARE(2, "tma_machine_clears", "max(tma_bad_speculation - tma_branch_mispredicts, 0)", CLEARS),
	SHARE(2, "tma_core_bound", "max(tma_backend_bound - tma_memory_bound, 0)", CORE),
	SHARE(2, "tma_light_operations", "max(tma_retiring - tma_heavy_operations, 0)", LIGHT),
	{},
};

/* AMD's "pipeline utilization" formulas and event codes for Zen 4 and Zen 5, as Linux 6.12 publishes them. */
#define ZEN4 "AuthenticAMD-25-[167A][[:xdigit:]]"
#define ZEN5 "AuthenticAMD-26-[1-467]?[[:xdigit:]]"

static const struct metric_definition zen[] = {
	PART("all_slots", "dispatch_width * ls_not_halted_cyc"),
	SHARE(1, "frontend_bound", "de_no_dispatch_per_slot.no_ops_from_frontend / all_slots", FRONTEND),
	SHARE(1, "bad_speculation", "max(de_src_op_disp.all - ex_ret_ops, 0) / all_slots", SPECULATION),
	SHARE(1, "backend_bound", "de_no_dispatch_per_slot.backend_stalls / all_slots", BACKEND),
	SHARE(1, "retiring", "ex_ret_ops / all_slots", RETIRING),
	SHARE(1, "smt_contention", "de_no_dispatch_per_slot.smt_contention / all_slots", "Slots that went to the core's other thread"),
	SHARE(2, "frontend_bound_latency", "cycles_without_ops / ls_not_halted_cyc", LATENCY),
	SHARE(2, "frontend_bound_bandwidth", "max(frontend_bound - frontend_bound_latency, 0)", BANDWIDTH),
	SHARE(2, "bad_speculation_mispredicts", "bad_speculation * d_ratio(ex_ret_brn_misp, ex_ret_brn_misp + resyncs)", MISPREDICTS),
	SHARE(2, "bad_speculation_pipeline_restarts", "bad_speculation - bad_speculation_mispredicts", CLEARS),
	SHARE(2, "backend_bound_memory", "backend_bound * d_ratio(ex_no_retire.load_not_complete, ex_no_retire.not_complete)", MEMORY),
	SHARE(2, "backend_bound_cpu", "backend_bound - backend_bound_memory", CORE),
	SHARE(2, "retiring_microcode", "ex_ret_ucode_ops / all_slots", HEAVY),
	SHARE(2, "retiring_fastpath", "retiring - retiring_microcode", LIGHT),
	{},
};

static const struct event_definition zen_events[] = {
	{ "ls_not_halted_cyc", "event=0x76" },
	{ "de_no_dispatch_per_slot.no_ops_from_frontend", "event=0x1a0,umask=0x01" },
	{ "de_no_dispatch_per_slot.backend_stalls", "event=0x1a0,umask=0x1e" },
	{ "de_no_dispatch_per_slot.smt_contention", "event=0x1a0,umask=0x60" },
	{ "de_src_op_disp.all", "event=0xaa,umask=0x07" },
	{ "ex_ret_ops", "event=0xc1" },
	{ "ex_ret_ucode_ops", "event=0x1c2" },
	{ "ex_ret_brn_misp", "event=0xc3" },
	{ "ex_no_retire.not_complete", "event=0xd6,umask=0x02" },
	{ "ex_no_retire.load_not_complete", "event=0xd6,umask=0xa2" },
	{},
};

static const struct metric_definition zen4[] = { PART("dispatch_width", "6"), {} };
static const struct event_definition zen4_events[] = {
	{ "cycles_without_ops", "event=0x1a0,umask=0x01,cmask=6" },
	{ "resyncs", "event=0x96" },					/* resyncs_or_nc_redirects */
	{},
};

static const struct metric_definition zen5[] = { PART("dispatch_width", "8"), {} };
static const struct event_definition zen5_events[] = {
	{ "cycles_without_ops", "event=0x1a0,umask=0x01,cmask=8" },
	{ "resyncs", "event=0x9f,umask=0x01" },				/* bp_redirects.resync */
	{},
};

/*
 * Arm's formulas for its server architecture (SBSA), with its corrections for Neoverse V1, N2 and V2, as Linux
 * 6.12 publishes them: some cycles of each misprediction count as stalls, and N2 before r0p3 counts one stalled
 * slot too many in each cycle. The events and #slots are those that drivers/perf/arm_pmuv3.c publishes.
 */
static const struct metric_definition neoverse_v1[] = { PART("frontend_penalty", "4"), PART("width", "8"), {} };
static const struct metric_definition neoverse_n2[] = {
	PART("frontend_penalty", "1"), PART("backend_penalty", "3"),
	PART("false_stalls", "0 if strcmp_cpuid_str(0x410fd493) | strcmp_cpuid_str(0x410fd4f0) else cpu_cycles"),
	{},
};

static const struct metric_definition arm[] = {
	PART("frontend_penalty", "0"), PART("backend_penalty", "0"), PART("false_stalls", "0"), PART("width", "#slots"),
	PART("all_slots", "width * cpu_cycles"),
	PART("used_share", "1 - (stall_slot - false_stalls) / all_slots"),
	PART("frontend_recovery", "frontend_penalty * br_mis_pred / cpu_cycles if frontend_penalty else 0"),
	PART("backend_recovery", "backend_penalty * br_mis_pred / cpu_cycles if backend_penalty else 0"),
	SHARE(1, "frontend_bound", "max((stall_slot_frontend - false_stalls) / all_slots - frontend_recovery, 0)", FRONTEND),
	SHARE(1, "bad_speculation", "(1 - op_retired / op_spec) * used_share + frontend_recovery + backend_recovery", SPECULATION),
	SHARE(1, "backend_bound", "max(stall_slot_backend / all_slots - backend_recovery, 0)", BACKEND),
	SHARE(1, "retiring", "op_retired / op_spec * used_share", RETIRING),
	{},
};

/* Arm publishes no level 2 for these cores. This divides the back end by its stalls on misses in the last-level cache. */
static const struct metric_definition arm_memory[] = {
	SHARE(2, "backend_bound_memory", "backend_bound * d_ratio(stall_backend_mem, stall_backend)", MEMORY),
	SHARE(2, "backend_bound_cpu", "backend_bound - backend_bound_memory", CORE),
	{},
};

const struct metric_table topdown_tables[] = {
	{ NULL, "topdown-be-bound", intel },
	{ NULL, "topdown-mem-bound", golden_cove },
	{ NULL, "topdown-mem-bound", intel_remainders },
	{ SUNNY_COVE, "topdown-be-bound", sunny_cove, sunny_cove_events },
	{ SUNNY_COVE, "topdown-be-bound", intel_remainders },
	{ ZEN4, NULL, zen4, zen4_events },
	{ ZEN5, NULL, zen5, zen5_events },
	{ ZEN4 "|" ZEN5, NULL, zen, zen_events },
	{ "0x410fd400", "stall_slot", neoverse_v1 },
	{ "0x410fd490", "stall_slot", neoverse_n2 },
	{ "0x410fd4f0", "stall_slot", neoverse_n2 },
	{ NULL, "stall_slot", arm },
	{ NULL, "stall_backend_mem", arm_memory },
	{},
};
/* clang-format on */
