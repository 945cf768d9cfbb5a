// SPDX-License-Identifier: GPL-2.0
/*
 * The machines. Encodings are those of Linux 6.12's arch/x86/events/{intel,amd}/core.c, amd/ibs.c,
 * intel/uncore_snbep.c and rapl.c, and of 6.1's arch/arm64/kernel/perf_event.c. The lists of files are
 * abridged.
 */
#include <stdlib.h>
#include <string.h>

#include "sim.h"

#define HW(name) BIT(PERF_COUNT_HW_##name)
#define CACHE(name) BIT(PERF_COUNT_HW_CACHE_##name)

#define USUAL_EVENTS                                                                                       \
	(HW(CPU_CYCLES) | HW(INSTRUCTIONS) | HW(CACHE_REFERENCES) | HW(CACHE_MISSES) | HW(BRANCH_MISSES) | \
	 HW(BRANCH_INSTRUCTIONS))
#define INTEL_EVENTS (USUAL_EVENTS | HW(BUS_CYCLES) | HW(REF_CPU_CYCLES))
#define USUAL_CACHES (CACHE(L1D) | CACHE(L1I) | CACHE(DTLB) | CACHE(ITLB) | CACHE(BPU))

#define X86_FORMAT \
	"format/umask=config:8-15 format/edge=config:18 format/inv=config:23 format/cmask=config:24-31 "
#define INTEL_FILES                                                                                       \
	X86_FORMAT "format/event=config:0-7 events/cpu-cycles=event=0x3c events/instructions=event=0xc0 " \
		   "events/branch-instructions=event=0xc4 events/branch-misses=event=0xc5 "
#define PEBS_FILES "format/ldlat=config1:0-15 caps/max_precise=3 caps/branches=32 "
#define TOPDOWN_FILES                                                                                  \
	"events/slots=event=0x00,umask=0x4 events/topdown-retiring=event=0x00,umask=0x80 "             \
	"events/topdown-bad-spec=event=0x00,umask=0x81 events/topdown-fe-bound=event=0x00,umask=0x82 " \
	"events/topdown-be-bound=event=0x00,umask=0x83 "

#define INTEL_CORE(more_traits)                                                               \
	.driver = DRIVER_INTEL, .traits = (more_traits), .max_precise = 3, .nr_branches = 32, \
	.generic_events = INTEL_EVENTS, .caches = USUAL_CACHES | CACHE(LL)

#define ARM_CORE                                                                                  \
	.driver = DRIVER_ARM, .nr_counters = 6, .generic_events = USUAL_EVENTS | HW(BUS_CYCLES),  \
	.caches = USUAL_CACHES,                                                                   \
	.files = "format/event=config:0-15 format/long=config1:0 events/cpu_cycles=event=0x0011 " \
		 "events/inst_retired=event=0x0008 events/br_mis_pred=event=0x0010 "              \
		 "events/l1d_cache=event=0x0004 events/l1d_cache_refill=event=0x0003"

#define MEMORY_CONTROLLER                                                                      \
	.driver = DRIVER_UNCORE, .traits = NO_EXCLUDE, .nr_counters = 4,                       \
	.files = "cpumask=0,64 format/event=config:0-7 format/umask=config:8-15 "              \
		 "events/cas_count_read=event=0x04,umask=0x0f events/cas_count_read.unit=MiB " \
		 "events/cas_count_read.scale=6.103515625e-5"

/*
 * What a hypervisor passes on: few counters, few of the architectural events, no PEBS and no branch records.
 */
#define VIRTUAL_CORE                                                                                   \
	.driver = DRIVER_INTEL, .nr_counters = 2, .generic_events = HW(CPU_CYCLES) | HW(INSTRUCTIONS), \
	.files = X86_FORMAT "format/event=config:0-7 events/cpu-cycles=event=0x3c "                    \
			    "events/instructions=event=0xc0 caps/max_precise=0"

/* clang-format off */
static const struct sim_machine machines[] = {
	/* A desktop with 16 cores. Its precise samples come from IBS. */
	{ "zen4", LINUX(6, 12), .nr_cpus = 32, .nr_sockets = 1, .threads_per_core = 2, .online = "0-31", .pmus = {
		{ "cpu", PERF_TYPE_RAW, DRIVER_AMD, .nr_counters = 6, .nr_branches = 16,
		  .generic_events = USUAL_EVENTS | HW(STALLED_CYCLES_FRONTEND) | HW(REF_CPU_CYCLES),
		  .caches = USUAL_CACHES,
		  .files = X86_FORMAT "format/event=config:0-7,32-35 events/cpu-cycles=event=0x76 "
			   "events/instructions=event=0xc0 caps/max_precise=0 caps/branches=16" },
		{ "ibs_fetch", 10, DRIVER_IBS, NO_EXCLUDE,
		  .files = "format/rand_en=config:57 format/l3missonly=config:59 caps/zen4_ibs_extensions=1" },
		{ "ibs_op", 11, DRIVER_IBS, NO_EXCLUDE,
		  .files = "format/cnt_ctl=config:19 format/l3missonly=config:16 caps/zen4_ibs_extensions=1" },
	} },

	/* The smallest hybrid, with one performance core and four efficient ones: each kind has a real CPU. */
	{ "alder-lake", LINUX(6, 12), .nr_cpus = 5, .nr_sockets = 1, .threads_per_core = 1, .online = "0-4", .pmus = {
		{ "cpu_core", PERF_TYPE_RAW, .cpus = "0", .nr_counters = 8,
		  INTEL_CORE(EXTENDED_HW_TYPE | TOPDOWN_METRICS | MEM_LOADS_AUX | PRECISE_ON_COUNTER_0 |
			     PRECISE_PERIOD_128),
		  .files = INTEL_FILES PEBS_FILES TOPDOWN_FILES "events/topdown-heavy-ops=event=0x00,umask=0x84 "
			   "events/mem-loads=event=0xcd,umask=0x1,ldlat=3 events/mem-stores=event=0xcd,umask=0x2 "
			   "events/mem-loads-aux=event=0x03,umask=0x82" },
		{ "cpu_atom", 10, .cpus = "1-4", .nr_counters = 6,
		  INTEL_CORE(EXTENDED_HW_TYPE | PRECISE_ON_COUNTER_0 | PRECISE_PERIOD_128),
		  .files = INTEL_FILES PEBS_FILES
			   "events/topdown-retiring=event=0xc2,umask=0x0 events/topdown-bad-spec=event=0x73,umask=0x0 "
			   "events/topdown-fe-bound=event=0x71,umask=0x0 events/topdown-be-bound=event=0x74,umask=0x0 "
			   "events/mem-loads=event=0xd0,umask=0x5,ldlat=3 events/mem-stores=event=0xd0,umask=0x6" },
	} },

	/* A server with two sockets and 256 CPUs, of which 16 are offline. */
	{ "ice-lake", LINUX(6, 12), .nr_cpus = 256, .nr_sockets = 2, .threads_per_core = 2,
	  .online = "0-3,12-131,140-255", .pmus = {
		{ "cpu", PERF_TYPE_RAW, .nr_counters = 8, INTEL_CORE(TOPDOWN_METRICS),
		  .files = INTEL_FILES PEBS_FILES TOPDOWN_FILES
			   "events/mem-loads=event=0xcd,umask=0x1,ldlat=3 events/mem-stores=event=0xd0,umask=0x82" },
		{ "uncore_imc_0", 20, MEMORY_CONTROLLER },
		{ "uncore_imc_1", 21, MEMORY_CONTROLLER },
		{ "power", 22, DRIVER_UNCORE, NO_EXCLUDE, .nr_counters = 5,
		  .files = "cpumask=0,64 format/event=config:0-7 events/energy-pkg=event=0x02 "
			   "events/energy-pkg.unit=Joules events/energy-pkg.scale=2.3283064365386962890625e-10" },
	} },

	/* Two big cores among four little ones, on a kernel whose driver takes no PMU's type in a config. */
	{ "big-little", LINUX(6, 1), .nr_cpus = 6, .nr_sockets = 1, .threads_per_core = 1, .online = "0-5", .pmus = {
		{ "armv8_cortex_a53", 8, .cpus = "0,3-5", ARM_CORE },
		{ "armv8_cortex_a72", 9, .cpus = "1-2", ARM_CORE },
	} },

	/* A guest with half a PMU. */
	{ "cloud", LINUX(6, 1), .nr_cpus = 2, .nr_sockets = 1, .threads_per_core = 2, .online = "0-1", .pmus = {
		{ "cpu", PERF_TYPE_RAW, VIRTUAL_CORE },
	} },

	/* The same, where the counters raise no interrupt: they count, but cannot sample. */
	{ "cloud-counting", LINUX(6, 1), .nr_cpus = 2, .nr_sockets = 1, .threads_per_core = 2, .online = "0-1", .pmus = {
		{ "cpu", PERF_TYPE_RAW, .traits = NO_INTERRUPT, VIRTUAL_CORE },
	} },

	/* A machine with hardware traces, and no counters. */
	{ "intel-pt", LINUX(6, 12), .nr_cpus = 2, .nr_sockets = 1, .threads_per_core = 1, .online = "0-1", .pmus = {
		{ "intel_pt", 4242, DRIVER_INTEL_PT,
		  .files = "format/pt=config:0 format/cyc=config:1 format/ptw=config:12 format/mtc=config:9 "
			   "format/tsc=config:10 format/noretcomp=config:11 format/branch=config:13 "
			   "format/mtc_period=config:14-17 format/psb_period=config:24-27 max_nonturbo_ratio=21 "
			   "tsc_art_ratio=100:2 caps/mtc=1 caps/psb_cyc=1 caps/mtc_periods=249 caps/psb_periods=3f" },
		{ "intel_bts", 4243, DRIVER_INTEL_PT, .files = "" },
	} },
};
/* clang-format on */

const struct sim_machine *sim_machine(void)
{
	const char *name = getenv("SIMULATED_MACHINE");

	for (size_t i = 0; name && i < sizeof(machines) / sizeof(*machines); i++) {
		if (!strcmp(machines[i].name, name))
			return &machines[i];
	}
	return NULL;
}
