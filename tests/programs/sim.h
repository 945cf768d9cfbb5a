/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Simulated machines.
 *
 * These files make a library that is preloaded into perf. It plays the kernel of a machine that we do not
 * have: perf_event_open() accepts and refuses events as that machine's drivers do. $SIMULATED_MACHINE names
 * the machine, and $SYSFS_PATH its sysfs tree, which the library writes if there is none yet.
 *
 *	sim-machines.c	the machines and their PMUs, a row for each
 *	sim-rules.c	what the kernel and its drivers refuse, a row for each rule, with its source
 *	sim-sysfs.c	the tree
 *	sim-kernel.c	the system calls
 *
 * An event that is accepted is backed by a real one. For a hardware event that is a clock, so every counter
 * counts nanoseconds, and samples are real. CPUs 0 and 1 are the real CPUs of those numbers. The others are
 * idle: their events never fire. Branch records and memory samples are accepted, but never produced.
 *
 * A test changes the machine by writing to the tree: sysctl/ stands for /proc/sys/kernel. The file `opens`
 * gets a line for each call of perf_event_open(). tests/shell/lib/machines.sh has the helpers.
 */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

#define BIT(n) (1ULL << (n))
#define LINUX(major, minor) ((major)*100 + (minor))
#define NR_REAL_CPUS 2
#define MAX_GROUP_SIZE 64

enum sim_driver {
	DRIVER_SOFTWARE, /* what the real kernel serves: software events, tracepoints and breakpoints */
	DRIVER_INTEL,
	DRIVER_AMD,
	DRIVER_ARM,
	DRIVER_IBS,
	DRIVER_UNCORE,
	DRIVER_INTEL_PT,
};

enum sim_trait {
	/* The kernel's PERF_PMU_CAP_* of the same names. */
	NO_INTERRUPT = 1 << 0,
	NO_EXCLUDE = 1 << 1,
	EXTENDED_HW_TYPE = 1 << 2,

	TOPDOWN_METRICS = 1 << 3, /* the register PERF_METRICS, which divides up the event `slots` */
	MEM_LOADS_AUX = 1 << 4,	  /* the erratum of Golden Cove's event for the latency of loads */
	PRECISE_ON_COUNTER_0 = 1 << 5,
	PRECISE_PERIOD_128 = 1 << 6,
};

struct sim_pmu {
	const char *name;
	uint32_t type;
	enum sim_driver driver;
	unsigned int traits;
	const char *cpus; /* of one kind of core among several, or NULL */
	int nr_counters;  /* the general ones */
	int max_precise;
	int nr_branches;	 /* the depth of its branch records */
	uint64_t generic_events; /* a bit for each PERF_COUNT_HW_* that it has */
	uint64_t caches;	 /* a bit for each PERF_COUNT_HW_CACHE_* that it has events for */
	const char *files;	 /* the rest of its folder in sysfs, as words PATH=TEXT */
};

struct sim_machine {
	const char *name;
	int kernel;
	int nr_cpus, nr_sockets, threads_per_core;
	const char *online;
	struct sim_pmu pmus[8]; /* up to one without a name, in the order in which the kernel asks them */
};

/* One call of perf_event_open(), and afterwards the event that it made. */
struct sim_event {
	struct perf_event_attr attr; /* its type and config are those that the PMU gets to see */
	const struct sim_pmu *pmu;
	int pid, cpu; /* the pid is -1 for a cgroup too */
	uint64_t id, leader_id;
	bool is_starved;
};

/* The events that a new one is to join, the leader first. Empty for a leader. */
struct sim_group {
	const struct sim_event *events[MAX_GROUP_SIZE];
	size_t nr;
};

/* NULL outside a simulation. */
const struct sim_machine *sim_machine(void);

/* Finds the event's PMU. Returns 0, or the errno of the rule that refuses it, whose source is then given. */
int sim_event__check(struct sim_event *event, const struct perf_event_attr *asked,
		     const struct sim_group *group, const char **source);

/* Whether a group was accepted, but needs the counter that the NMI watchdog holds, and so never runs. */
bool sim_group__starves(const struct sim_group *group);

/* Opens a file of the tree. */
int sim_sysfs__open(const char *path, int flags);
long sim_sysctl(const char *name);
bool sim_cpu__is_online(int cpu);
int sim_nr_online_cpus(void);

/* For a list such as "0,3-5". */
bool cpu_list__has(const char *list, int cpu);

#pragma GCC visibility pop
