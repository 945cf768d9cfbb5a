// SPDX-License-Identifier: GPL-2.0
#include "util/event/names.h"

#include <linux/hw_breakpoint.h>
#include <stdio.h>

#include "lib/outbuf.h"
#include "lib/text.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

#define HARDWARE(config, ...)                                           \
	{                                                               \
		PERF_TYPE_HARDWARE, PERF_COUNT_HW_##config, __VA_ARGS__ \
	}
#define SOFTWARE(config, ...)                                           \
	{                                                               \
		PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##config, __VA_ARGS__ \
	}

const struct generic_event generic_events[] = {
	HARDWARE(CPU_CYCLES, "cycles", "cpu-cycles", "Clock cycles, at whatever speed the core runs"),
	HARDWARE(INSTRUCTIONS, "instructions", NULL, "Instructions that completed"),
	HARDWARE(CACHE_REFERENCES, "cache-references", NULL, "Cache accesses, mostly of the last level"),
	HARDWARE(CACHE_MISSES, "cache-misses", NULL, "Cache misses, mostly of the last level"),
	HARDWARE(BRANCH_INSTRUCTIONS, "branches", "branch-instructions", "Branches that completed"),
	HARDWARE(BRANCH_MISSES, "branch-misses", NULL, "Branches that were predicted wrongly"),
	HARDWARE(BUS_CYCLES, "bus-cycles", NULL, "Cycles of the bus clock"),
	HARDWARE(STALLED_CYCLES_FRONTEND, "stalled-cycles-frontend", "idle-cycles-frontend",
		 "Cycles spent waiting for instructions"),
	HARDWARE(STALLED_CYCLES_BACKEND, "stalled-cycles-backend", "idle-cycles-backend",
		 "Cycles spent waiting for data or a free unit"),
	HARDWARE(REF_CPU_CYCLES, "ref-cycles", NULL, "Cycles of a clock whose speed is fixed"),
	SOFTWARE(CPU_CLOCK, "cpu-clock", NULL, "Nanoseconds, by the CPU's timer"),
	SOFTWARE(TASK_CLOCK, "task-clock", NULL, "Nanoseconds for which the task ran"),
	SOFTWARE(PAGE_FAULTS, "page-faults", "faults", "Page faults of any kind"),
	SOFTWARE(CONTEXT_SWITCHES, "context-switches", "cs", "Switches from one task to another"),
	SOFTWARE(CPU_MIGRATIONS, "cpu-migrations", "migrations", "Moves of a task to another CPU"),
	SOFTWARE(PAGE_FAULTS_MIN, "minor-faults", NULL, "Page faults served from memory"),
	SOFTWARE(PAGE_FAULTS_MAJ, "major-faults", NULL, "Page faults that waited for storage"),
	SOFTWARE(ALIGNMENT_FAULTS, "alignment-faults", NULL, "Unaligned accesses that the kernel fixed up"),
	SOFTWARE(EMULATION_FAULTS, "emulation-faults", NULL, "Instructions that the kernel stood in for"),
	SOFTWARE(DUMMY, "dummy", NULL, "Never fires, but carries side-band records"),
	SOFTWARE(BPF_OUTPUT, "bpf-output", NULL, "Carries what BPF programs send"),
	SOFTWARE(CGROUP_SWITCHES, "cgroup-switches", NULL, "Task switches that cross cgroups"),
	{ EVENT_TYPE_TOOL, TOOL_DURATION_TIME, "duration_time", NULL, "Nanoseconds that have passed" },
	{ EVENT_TYPE_TOOL, TOOL_USER_TIME, "user_time", NULL, "The command's nanoseconds in its own code" },
	{ EVENT_TYPE_TOOL, TOOL_SYSTEM_TIME, "system_time", NULL, "The command's nanoseconds in the kernel" },
	{},
};

#define LOADS BIT(PERF_COUNT_HW_CACHE_OP_READ)
#define STORES BIT(PERF_COUNT_HW_CACHE_OP_WRITE)
#define PREFETCHES BIT(PERF_COUNT_HW_CACHE_OP_PREFETCH)

static const struct {
	const char *name, *in_words;
	u8 operations;
} caches[PERF_COUNT_HW_CACHE_MAX] = {
	[PERF_COUNT_HW_CACHE_L1D] = { "L1-dcache", "first-level data cache", LOADS | STORES | PREFETCHES },
	[PERF_COUNT_HW_CACHE_L1I] = { "L1-icache", "first-level instruction cache", LOADS | PREFETCHES },
	[PERF_COUNT_HW_CACHE_LL] = { "LLC", "last-level cache", LOADS | STORES | PREFETCHES },
	[PERF_COUNT_HW_CACHE_DTLB] = { "dTLB", "data TLB", LOADS | STORES | PREFETCHES },
	[PERF_COUNT_HW_CACHE_ITLB] = { "iTLB", "instruction TLB", LOADS },
	[PERF_COUNT_HW_CACHE_BPU] = { "branch", "branch predictor", LOADS },
	[PERF_COUNT_HW_CACHE_NODE] = { "node", "NUMA node's own memory", LOADS | STORES | PREFETCHES },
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
	event->cache = caches[cache].in_words;
	snprintf(event->name, sizeof(event->name), "%s-%s", caches[cache].name,
		 cache_outcomes[operation][result]);
	return caches[cache].operations & BIT(operation);
}

const struct generic_event *generic_event__find(const char *name)
{
	for (const struct generic_event *event = generic_events; event->name; event++) {
		if (!strcasecmp(name, event->name) || (event->alias && !strcasecmp(name, event->alias)))
			return event;
	}
	return NULL;
}

static bool find_cache(const char *name, struct perf_event_attr *attr)
{
	struct cache_event event;

	for (unsigned int i = 0; i < NR_CACHE_EVENTS; i++) {
		if (cache_event__at(i, &event) && !strcasecmp(name, event.name)) {
			*attr = (struct perf_event_attr){ .type = PERF_TYPE_HW_CACHE,
							  .config = event.config };
			return true;
		}
	}
	return false;
}

static bool find_raw(const char *name, struct perf_event_attr *attr)
{
	const char *digits = name + (text__starts_with(name, "r0x") ? 3 : 1);

	if (name[0] != 'r' || !*digits || digits[strspn(digits, HEX_DIGITS)] || strlen(digits) > 16)
		return false;
	*attr = (struct perf_event_attr){ .type = PERF_TYPE_RAW, .config = strtoull(digits, NULL, 16) };
	return true;
}

bool attr__from_name(struct perf_event_attr *attr, const char *name)
{
	const struct generic_event *event = generic_event__find(name);

	if (event)
		*attr = (struct perf_event_attr){ .type = event->type, .config = event->config };
	return event || find_cache(name, attr) || find_raw(name, attr);
}

static void print_cache(u64 config, struct outbuf *out)
{
	unsigned int cache = (u8)config, operation = (u8)(config >> 8), result = (u8)(config >> 16);
	unsigned int index =
		(cache * PERF_COUNT_HW_CACHE_OP_MAX + operation) * PERF_COUNT_HW_CACHE_RESULT_MAX + result;
	struct cache_event event;

	if (cache >= PERF_COUNT_HW_CACHE_MAX)
		outbuf__puts(out, "unknown-ext-hardware-cache-type");
	else if (operation >= PERF_COUNT_HW_CACHE_OP_MAX)
		outbuf__puts(out, "unknown-ext-hardware-cache-op");
	else if (result >= PERF_COUNT_HW_CACHE_RESULT_MAX)
		outbuf__puts(out, "unknown-ext-hardware-cache-result");
	else
		outbuf__puts(out, cache_event__at(index, &event) ? event.name : "invalid-cache");
}

static void attr__print_event(const struct perf_event_attr *attr, struct outbuf *out)
{
	u64 config = attr__plain_config(attr);

	for (const struct generic_event *event = generic_events; event->name; event++) {
		if (event->type == attr->type && event->config == config) {
			outbuf__puts(out, event->name);
			return;
		}
	}
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_SOFTWARE)
		outbuf__printf(out, "unknown-%sware", attr->type == PERF_TYPE_HARDWARE ? "hard" : "soft");
	else if (attr->type == PERF_TYPE_HW_CACHE)
		print_cache(config, out);
	else if (attr->type == PERF_TYPE_RAW)
		outbuf__printf(out, "raw 0x%" PRIx64, config);
	else if (attr->type == PERF_TYPE_BREAKPOINT)
		outbuf__printf(out, "mem:0x%" PRIx64 ":%s%s%s", (u64)attr->bp_addr,
			       attr->bp_type & HW_BREAKPOINT_R ? "r" : "",
			       attr->bp_type & HW_BREAKPOINT_W ? "w" : "",
			       attr->bp_type & HW_BREAKPOINT_X ? "x" : "");
	else if (attr->type == PERF_TYPE_TRACEPOINT)
		outbuf__printf(out, "unknown tracepoint id=0x%" PRIx64, config);
	else
		outbuf__printf(out, "unknown event PMU=%u config=0x%" PRIx64, attr->type, config);
}

static void attr__print_modifiers(const struct perf_event_attr *attr, struct outbuf *out)
{
	struct outbuf letters __outbuf = {};

	if (attr->exclude_kernel || attr->exclude_user || attr->exclude_hv)
		outbuf__printf(&letters, "%s%s%s", attr->exclude_kernel ? "" : "k",
			       attr->exclude_user ? "" : "u", attr->exclude_hv ? "" : "h");
	outbuf__repeat(&letters, 'p', attr->precise_ip);
	if (attr->exclude_host != attr->exclude_guest)
		outbuf__putc(&letters, attr->exclude_guest ? 'H' : 'G');
	if (letters.len)
		outbuf__printf(out, ":%s", outbuf__str(&letters));
}

char *attr__name(const struct perf_event_attr *attr)
{
	struct outbuf name = {};

	attr__print_event(attr, &name);
	attr__print_modifiers(attr, &name);
	return outbuf__detach(&name);
}
