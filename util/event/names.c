// SPDX-License-Identifier: GPL-2.0
#include "util/event/names.h"

#include <stdio.h>

#include "lib/outbuf.h"

#define HARDWARE(config, ...)                                           \
	{                                                               \
		PERF_TYPE_HARDWARE, PERF_COUNT_HW_##config, __VA_ARGS__ \
	}
#define SOFTWARE(config, ...)                                           \
	{                                                               \
		PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##config, __VA_ARGS__ \
	}

const struct generic_event generic_events[] = {
	HARDWARE(CPU_CYCLES, "cycles", "cpu-cycles"),
	HARDWARE(INSTRUCTIONS, "instructions"),
	HARDWARE(CACHE_REFERENCES, "cache-references"),
	HARDWARE(CACHE_MISSES, "cache-misses"),
	HARDWARE(BRANCH_INSTRUCTIONS, "branches", "branch-instructions"),
	HARDWARE(BRANCH_MISSES, "branch-misses"),
	HARDWARE(BUS_CYCLES, "bus-cycles"),
	HARDWARE(STALLED_CYCLES_FRONTEND, "stalled-cycles-frontend", "idle-cycles-frontend"),
	HARDWARE(STALLED_CYCLES_BACKEND, "stalled-cycles-backend", "idle-cycles-backend"),
	HARDWARE(REF_CPU_CYCLES, "ref-cycles"),
	SOFTWARE(CPU_CLOCK, "cpu-clock"),
	SOFTWARE(TASK_CLOCK, "task-clock"),
	SOFTWARE(PAGE_FAULTS, "page-faults", "faults"),
	SOFTWARE(CONTEXT_SWITCHES, "context-switches", "cs"),
	SOFTWARE(CPU_MIGRATIONS, "cpu-migrations", "migrations"),
	SOFTWARE(PAGE_FAULTS_MIN, "minor-faults"),
	SOFTWARE(PAGE_FAULTS_MAJ, "major-faults"),
	SOFTWARE(ALIGNMENT_FAULTS, "alignment-faults"),
	SOFTWARE(EMULATION_FAULTS, "emulation-faults"),
	SOFTWARE(DUMMY, "dummy"),
	SOFTWARE(BPF_OUTPUT, "bpf-output"),
	SOFTWARE(CGROUP_SWITCHES, "cgroup-switches"),
	{},
};

#define LOADS BIT(PERF_COUNT_HW_CACHE_OP_READ)
#define STORES BIT(PERF_COUNT_HW_CACHE_OP_WRITE)
#define PREFETCHES BIT(PERF_COUNT_HW_CACHE_OP_PREFETCH)

static const struct {
	const char *name;
	u8 operations;
} caches[PERF_COUNT_HW_CACHE_MAX] = {
	[PERF_COUNT_HW_CACHE_L1D] = { "L1-dcache", LOADS | STORES | PREFETCHES },
	[PERF_COUNT_HW_CACHE_L1I] = { "L1-icache", LOADS | PREFETCHES },
	[PERF_COUNT_HW_CACHE_LL] = { "LLC", LOADS | STORES | PREFETCHES },
	[PERF_COUNT_HW_CACHE_DTLB] = { "dTLB", LOADS | STORES | PREFETCHES },
	[PERF_COUNT_HW_CACHE_ITLB] = { "iTLB", LOADS },
	[PERF_COUNT_HW_CACHE_BPU] = { "branch", LOADS },
	[PERF_COUNT_HW_CACHE_NODE] = { "node", LOADS | STORES | PREFETCHES },
};

static const char *const cache_outcomes[PERF_COUNT_HW_CACHE_OP_MAX][PERF_COUNT_HW_CACHE_RESULT_MAX] = {
	{ "loads", "load-misses" },
	{ "stores", "store-misses" },
	{ "prefetches", "prefetch-misses" },
};

bool cache_event__at(unsigned int index, struct cache_event *event)
{
	unsigned int result = index % PERF_COUNT_HW_CACHE_RESULT_MAX;
	unsigned int operation = index / PERF_COUNT_HW_CACHE_RESULT_MAX % PERF_COUNT_HW_CACHE_OP_MAX;
	unsigned int cache = index / PERF_COUNT_HW_CACHE_RESULT_MAX / PERF_COUNT_HW_CACHE_OP_MAX;

	event->config = cache | operation << 8 | result << 16;
	snprintf(event->name, sizeof(event->name), "%s-%s", caches[cache].name,
		 cache_outcomes[operation][result]);
	return caches[cache].operations & BIT(operation);
}

static void attr__print_event(const struct perf_event_attr *attr, struct outbuf *out)
{
	struct cache_event cache;

	for (unsigned int i = 0; attr->type == PERF_TYPE_HW_CACHE && i < NR_CACHE_EVENTS; i++) {
		if (cache_event__at(i, &cache) && cache.config == attr->config) {
			outbuf__puts(out, cache.name);
			return;
		}
	}
	for (const struct generic_event *event = generic_events; event->name; event++) {
		if (event->type == attr->type && event->config == attr->config) {
			outbuf__puts(out, event->name);
			return;
		}
	}
	if (attr->type == PERF_TYPE_RAW)
		outbuf__printf(out, "raw %#" PRIx64, (u64)attr->config);
	else if (attr->type == PERF_TYPE_TRACEPOINT)
		outbuf__puts(out, "unknown tracepoint");
	else
		outbuf__printf(out, "unknown attr type: %u", attr->type);
}

static void attr__print_modifiers(const struct perf_event_attr *attr, struct outbuf *out)
{
	bool some_levels = attr->exclude_kernel || attr->exclude_user || attr->exclude_hv;

	if (some_levels || attr->precise_ip)
		outbuf__putc(out, ':');
	if (some_levels)
		outbuf__printf(out, "%s%s%s", attr->exclude_kernel ? "" : "k", attr->exclude_user ? "" : "u",
			       attr->exclude_hv ? "" : "h");
	outbuf__repeat(out, 'p', attr->precise_ip);
}

char *attr__name(const struct perf_event_attr *attr)
{
	struct outbuf name = {};

	attr__print_event(attr, &name);
	attr__print_modifiers(attr, &name);
	return outbuf__detach(&name);
}
