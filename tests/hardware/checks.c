// SPDX-License-Identifier: GPL-2.0
/* The checks of 'perf test hardware'. Documentation/perf-test.adoc explains them to the user. */
#include "tests/hardware/hardware.h"
#include "tests/workloads/known.h"

#define SOFTWARE(event) .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##event
#define HARDWARE(event) .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_##event
#define BRANCHES(kind)                           \
	.sample_type = PERF_SAMPLE_BRANCH_STACK, \
	.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_##kind

const struct hardware_probe probe_cycles = { "cycles", { HARDWARE(CPU_CYCLES) } };
static const struct hardware_probe probe_clock = { "its clock", { SOFTWARE(CPU_CLOCK) } };
static const struct hardware_probe probe_instructions = { "instructions", { HARDWARE(INSTRUCTIONS) } };
static const struct hardware_probe probe_precise = { "precise cycles in user space",
						     { HARDWARE(CPU_CYCLES), .precise_ip = 2 } };
static const struct hardware_probe probe_loads = { "cycles", { HARDWARE(CPU_CYCLES) }, true };
static const struct hardware_probe probe_records = { "branch records",
						     { HARDWARE(CPU_CYCLES), BRANCHES(ANY) } };
static const struct hardware_probe probe_call_stack = { "calls from branch records",
							{ HARDWARE(CPU_CYCLES), BRANCHES(CALL_STACK) } };

#ifdef KNOWN_LOOP_INSTRUCTIONS
static const struct hardware_probe probe_branches = { "branches", { HARDWARE(BRANCH_INSTRUCTIONS) } };
#endif

/* Twelve are more than a core has counters for, so the kernel takes turns, and each count is an estimate. */
#define THRICE(text) text text text
#define TWELVE_TIMES(text) THRICE(text text text text)

/*
 * What the rows of one kind have in common. Half a second gives 2,000 samples, and so shares within 1.1
 * points or so.
 */
#define SHARES "known_shares", 0.5, &measure_shares, 0, 5, "points of error in the shares 60%, 30% and 10%"
#define STACKS "known_calls", 0.4, &measure_stacks, 95, 100, "percent of the stacks right"

/* clang-format off */
const struct hardware_check hardware_checks[] = {
	/* A hypervisor can take time that task-clock counts, and the thread's own clock does not. */
	{ "count_clock", "counts: task-clock is the CPU time", &probe_clock, "-e task-clock",
	  "known_shares", 0.5, &measure_count, 900, 1250, "ms for each second of CPU time" },
	/* Under a sanitizer, the faults of starting the program vary by about a hundred. */
	{ "count_faults", "counts: page faults", &probe_clock, "-e page-faults:u",
	  "known_faults", 10000, &measure_count, 0.98, 1.02, "faults for each page" },
#ifdef KNOWN_LOOP_INSTRUCTIONS
	{ "count_instructions", "counts: instructions", &probe_instructions, "-e instructions:u",
	  "known_loop", 5e7, &measure_count, 5.94, 6.06, "instructions for each iteration" },
	{ "count_branches", "counts: branches", &probe_branches, "-e branches:u",
	  "known_loop", 5e7, &measure_count, 0.99, 1.01, "branches for each iteration" },
	/* Four dependent additions take four cycles. A narrow core or a busy sibling makes it more, and an emulator up to 24. */
	{ "count_cycles", "counts: cycles", &probe_cycles, "-e cycles:u",
	  "known_loop", 5e7, &measure_count, 3.9, 25, "cycles for each iteration" },
	{ "count_group", "counts: two members of a group", &probe_instructions, "-e {instructions,instructions}:u",
	  "known_loop", 5e7, &measure_count, 11.88, 12.12, "instructions for each iteration, in both" },
	{ "count_multiplexed", "counts: twelve events that take turns", &probe_instructions, TWELVE_TIMES("-e instructions:u "),
	  "known_loop", 2e8, &measure_count, 65, 79, "instructions for each iteration, in all twelve" },
	{ "metric_ipc", "metrics: instructions per cycle", &probe_cycles, "--all-user -M insn_per_cycle",
	  "known_loop", 2e8, &measure_metric, 0.23, 1.55, "instructions for each cycle" },
	/* Each CPU that the workload visits keeps the rest of a period. */
	{ "sample_instructions", "samples: their periods add up to the instructions", &probe_instructions, "-e instructions:u -c 1000003",
	  "known_loop", 5e7, &measure_periods, 5.7, 6.1, "instructions for each iteration" },
#endif
	{ "sample_clock", "samples: their periods add up to the CPU time", &probe_clock, "-e cpu-clock:u -c 1000000",
	  "known_shares", 0.5, &measure_periods, 0.85e9, 1.15e9, "ns for each second of CPU time" },
	{ "sample_faults", "samples: there is one for each page fault", &probe_clock, "-e page-faults:u -c 1",
	  "known_faults", 2000, &measure_periods, 0.999, 1.001, "samples for each page" },

	{ "shares_default", "shares: by the default event", &probe_clock, "", SHARES },
	{ "shares_clock", "shares: by cpu-clock", &probe_clock, "-e cpu-clock:u", SHARES },
	{ "shares_cycles", "shares: by cycles", &probe_cycles, "-e cycles:u", SHARES },
	{ "shares_precise", "shares: by precise cycles", &probe_precise, "-e cycles:upp", SHARES },
	{ "shares_instructions", "shares: by instructions", &probe_instructions, "-e instructions:u -c 500009", SHARES },

	/* A frame pointer is wrong for the first and last instructions of a function. */
	{ "stacks_fp", "stacks: --call-graph fp", &probe_clock, "--call-graph fp", STACKS },
	{ "stacks_dwarf", "stacks: --call-graph dwarf", &probe_clock, "--call-graph dwarf", STACKS },
	{ "stacks_auto", "stacks: --call-graph auto", &probe_clock, "--call-graph auto", STACKS },
	{ "stacks_lbr", "stacks: --call-graph lbr", &probe_call_stack, "--call-graph lbr", STACKS },

	{ "branches_order", "branch records: each follows from the one before", &probe_records, "-e cycles:u -j any,u -F 1000",
	  "known_branches", 0.3, &measure_branch_order, 95, 100, "percent of the branches in order" },
	/* Samples gather after a mispredicted branch, which mostly leads to the rarer call. */
	{ "branches_calls", "branch records: 75% of the calls go one way", &probe_records, "-e cycles:u -j any,u -F 1000",
	  "known_branches", 0.3, &measure_branch_calls, 60, 85, "percent of the calls" },
	{ "branches_blocks", "branch records: the code leads from each to the next", &probe_records, "-e cycles:u -j any,u -F 200",
	  "known_branches", 0.3, &measure_blocks, 90, 100, "percent of the blocks" },

	{ "memory_loads", "memory: sampled loads have the address of their data", &probe_loads, "",
	  "known_loads", 0.5, &measure_load_addresses, 90, 100, "percent of the loads" },
	{},
};
/* clang-format on */
