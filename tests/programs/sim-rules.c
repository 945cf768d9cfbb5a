// SPDX-License-Identifier: GPL-2.0
/*
 * What the kernel and its drivers refuse, in the order in which they look. Each rule names the file and the
 * function that it was read from, in Linux 6.12 unless it says otherwise.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "sim.h"

#define CORE "kernel/events/core.c: "
#define X86 "arch/x86/events/core.c: "
#define INTEL "arch/x86/events/intel/core.c: "
#define AMD "arch/x86/events/amd/core.c: "
#define IBS "arch/x86/events/amd/ibs.c: "
#define ARM "drivers/perf/arm_pmu.c of 6.1: "

#define REFUSE(errnum, condition, where) \
	do {                             \
		if (condition) {         \
			*source = where; \
			return errnum;   \
		}                        \
	} while (0)

#define PASS_ON(call)                  \
	do {                           \
		int errnum = (call);   \
		if (errnum)            \
			return errnum; \
	} while (0)

#define RULES(name) \
	static int name(struct sim_event *event, const struct sim_group *group, const char **source)

/* Intel's events, as umask and event code. */
#define SLOTS 0x0400
#define MEM_LOADS 0x01cd
#define MEM_LOADS_HELPER 0x8203
#define FILTER_BITS 0xffa40000 /* cmask, inv, any and edge */

#define ITLB_LOADS PERF_COUNT_HW_CACHE_ITLB
#define AMD_LACKING_BRANCH_TYPES                                                                      \
	(PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES | \
	 PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX)
#define BRANCH_COUNTERS BIT(19)

static const struct sim_pmu software_pmu = { "software", PERF_TYPE_SOFTWARE, DRIVER_SOFTWARE };

static bool samples(const struct sim_event *event, uint64_t fields)
{
	return event->attr.sample_type & fields;
}

static bool is_generic(const struct sim_event *event)
{
	return event->attr.type == PERF_TYPE_HARDWARE || event->attr.type == PERF_TYPE_HW_CACHE;
}

static bool is_code(const struct sim_event *event, uint16_t code)
{
	return !is_generic(event) && event->pmu->driver != DRIVER_SOFTWARE &&
	       (uint16_t)event->attr.config == code;
}

static bool is_hardware_event(const struct sim_event *event, uint64_t config)
{
	return event->attr.type == PERF_TYPE_HARDWARE && event->attr.config == config;
}

static bool is_topdown_metric(const struct sim_event *event)
{
	return (event->pmu->traits & TOPDOWN_METRICS) && !is_generic(event) &&
	       (event->attr.config & 0xf8ff) == 0x8000;
}

static bool lacks_generic_event(const struct sim_event *event)
{
	if (event->attr.type == PERF_TYPE_HARDWARE)
		return !(event->pmu->generic_events & BIT(event->attr.config % 64));
	return event->attr.type == PERF_TYPE_HW_CACHE && !(event->pmu->caches & BIT(event->attr.config % 64));
}

static bool is_on_other_kind_of_core(const struct sim_event *event)
{
	return event->cpu >= 0 && event->pmu->cpus && !cpu_list__has(event->pmu->cpus, event->cpu);
}

static bool excludes_anything(const struct perf_event_attr *attr)
{
	return attr->exclude_idle || attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	       attr->exclude_guest || attr->exclude_host;
}

/* A bit for the fixed counter that the event can use, or 0. */
static unsigned int fixed_counter(const struct sim_event *event)
{
	bool is_intel = event->pmu->driver == DRIVER_INTEL, is_arm = event->pmu->driver == DRIVER_ARM;

	if ((is_intel || is_arm) &&
	    (is_hardware_event(event, PERF_COUNT_HW_CPU_CYCLES) || is_code(event, is_arm ? 0x11 : 0x3c)))
		return 1;
	if (is_intel && (is_hardware_event(event, PERF_COUNT_HW_INSTRUCTIONS) || is_code(event, 0xc0)))
		return 2;
	return is_intel && is_code(event, SLOTS) ? 4 : 0;
}

static bool outnumbers_counters(const struct sim_event *event, const struct sim_group *group)
{
	unsigned int fixed = 0;
	int nr_general = 0;

	for (size_t i = 0; i <= group->nr; i++) {
		const struct sim_event *each = i < group->nr ? group->events[i] : event;

		if (each->pmu != event->pmu || is_topdown_metric(each))
			continue;
		nr_general += !(fixed_counter(each) & ~fixed);
		fixed |= fixed_counter(each);
	}
	return nr_general > event->pmu->nr_counters;
}

/*
 * validate_group() in arch/x86/events/core.c tries a group on empty counters. The watchdog's event is pinned.
 */
bool sim_group__starves(const struct sim_group *group)
{
	const struct sim_event watchdog = { .attr = { .type = PERF_TYPE_HARDWARE,
						      .config = PERF_COUNT_HW_CPU_CYCLES },
					    .pmu = group->events[0]->pmu };

	return watchdog.pmu->nr_counters && sim_sysctl("nmi_watchdog") &&
	       outnumbers_counters(&watchdog, group);
}

static bool needs_counter_0(const struct sim_event *event)
{
	return (event->pmu->traits & PRECISE_ON_COUNTER_0) && event->attr.precise_ip == 3 &&
	       fixed_counter(event) != 2;
}

/* Whether `each`, which stands for the events of the group in turn, ever meets the condition. */
#define GROUP_HAS(condition)                                             \
	({                                                               \
		bool found = false;                                      \
		for (size_t i = 0; i < group->nr; i++) {                 \
			const struct sim_event *each = group->events[i]; \
			found |= (condition);                            \
		}                                                        \
		found;                                                   \
	})

/* clang-format off */

RULES(x86_rules)
{
	const struct perf_event_attr *attr = &event->attr;

	REFUSE(EOPNOTSUPP, attr->precise_ip > event->pmu->max_precise, X86 "x86_pmu_hw_config");
	REFUSE(EINVAL, attr->precise_ip && !attr->sample_period, X86 "x86_pmu_hw_config");
	REFUSE(EINVAL, (event->pmu->traits & PRECISE_PERIOD_128) && attr->precise_ip == 3 && !attr->freq &&
	       attr->sample_period < 128, INTEL "glc_limit_period");
	REFUSE(ENOENT, lacks_generic_event(event), X86 "x86_setup_perfctr");
	REFUSE(EINVAL, outnumbers_counters(event, group), X86 "validate_group");
	return 0;
}

RULES(intel_rules)
{
	const struct perf_event_attr *attr = &event->attr;
	const struct sim_event *leader = group->nr ? group->events[0] : event;
	bool is_metric = is_topdown_metric(event);

	REFUSE(ENOENT, !is_generic(event) && attr->type != event->pmu->type, X86 "x86_pmu_event_init");
	REFUSE(ENOENT, is_on_other_kind_of_core(event), X86 "x86_pmu_event_init");
	PASS_ON(x86_rules(event, group, source));
	REFUSE(EINVAL, attr->type == PERF_TYPE_HW_CACHE && attr->config == ITLB_LOADS, X86 "set_ext_hw_attr");
	REFUSE(EINVAL, samples(event, PERF_SAMPLE_BRANCH_STACK) && (attr->branch_sample_type & BRANCH_COUNTERS),
	       INTEL "intel_pmu_hw_config");
	REFUSE(EOPNOTSUPP, samples(event, PERF_SAMPLE_BRANCH_STACK) && !event->pmu->nr_branches,
	       "arch/x86/events/intel/lbr.c: intel_pmu_setup_lbr_filter");
	REFUSE(EINVAL, is_metric && (attr->config1 || attr->config2 || (attr->config & FILTER_BITS)),
	       INTEL "intel_pmu_hw_config");
	REFUSE(EINVAL, is_metric && attr->sample_period, INTEL "intel_pmu_hw_config");
	REFUSE(EINVAL, is_metric && (!is_code(leader, SLOTS) || leader->attr.sample_period), INTEL "intel_pmu_hw_config");
	REFUSE(ENODATA, (event->pmu->traits & MEM_LOADS_AUX) && is_code(event, MEM_LOADS) &&
	       samples(event, PERF_SAMPLE_DATA_SRC) && !GROUP_HAS(is_code(each, MEM_LOADS_HELPER)),
	       INTEL "intel_pmu_hw_config");
	REFUSE(EINVAL, (is_metric || is_code(event, SLOTS)) && GROUP_HAS(is_code(each, attr->config)),
	       X86 "validate_group");
	REFUSE(EINVAL, needs_counter_0(event) && GROUP_HAS(needs_counter_0(each)), INTEL "glc_get_event_constraints");
	return 0;
}

RULES(amd_rules)
{
	struct perf_event_attr *attr = &event->attr;

	REFUSE(ENOENT, !is_generic(event) && attr->type != event->pmu->type, X86 "x86_pmu_event_init");
	REFUSE(EOPNOTSUPP, attr->precise_ip > 2, IBS "forward_event_to_ibs");

	/* The core PMU hands precise cycles over to IBS, by changing their type and declining them. */
	if (attr->precise_ip && (is_hardware_event(event, PERF_COUNT_HW_CPU_CYCLES) || is_code(event, 0x76))) {
		for (const struct sim_pmu *pmu = sim_machine()->pmus; pmu->name; pmu++)
			attr->type = strcmp(pmu->name, "ibs_op") ? attr->type : pmu->type;
		attr->config = 0;
	}
	REFUSE(ENOENT, attr->precise_ip, IBS "forward_event_to_ibs");
	PASS_ON(x86_rules(event, group, source));
	REFUSE(EOPNOTSUPP, samples(event, PERF_SAMPLE_BRANCH_STACK) && (attr->branch_sample_type & AMD_LACKING_BRANCH_TYPES),
	       "arch/x86/events/amd/lbr.c: amd_pmu_lbr_setup_filter");
	return 0;
}

RULES(ibs_rules)
{
	REFUSE(ENOENT, event->attr.type != event->pmu->type, IBS "perf_ibs_init");
	REFUSE(EOPNOTSUPP, samples(event, PERF_SAMPLE_BRANCH_STACK), IBS "perf_ibs_init");
	REFUSE(EINVAL, GROUP_HAS(each->pmu == event->pmu), IBS "validate_group");
	REFUSE(EINVAL, !event->attr.sample_period, IBS "perf_ibs_init");
	return 0;
}

RULES(arm_rules)
{
	const struct perf_event_attr *attr = &event->attr;

	REFUSE(ENOENT, is_on_other_kind_of_core(event), ARM "armpmu_event_init");
	REFUSE(EOPNOTSUPP, samples(event, PERF_SAMPLE_BRANCH_STACK), ARM "armpmu_event_init");
	REFUSE(ENOENT, !is_generic(event) && attr->type != PERF_TYPE_RAW && attr->type != event->pmu->type,
	       ARM "armpmu_map_event");
	REFUSE(ENOENT, lacks_generic_event(event), ARM "armpmu_map_hw_event");
	REFUSE(EOPNOTSUPP, attr->exclude_idle, ARM "__hw_perf_event_init");
	REFUSE(EINVAL, outnumbers_counters(event, group), ARM "validate_group");
	return 0;
}

RULES(uncore_rules)
{
	REFUSE(ENOENT, event->attr.type != event->pmu->type, "arch/x86/events/intel/uncore.c: uncore_pmu_event_init");
	REFUSE(EINVAL, event->attr.sample_period, "arch/x86/events/intel/uncore.c: uncore_pmu_event_init");
	REFUSE(EINVAL, event->cpu < 0, "arch/x86/events/intel/uncore.c: uncore_pmu_event_init");
	REFUSE(EINVAL, event->pid >= 0, CORE "perf_event_alloc");
	REFUSE(EINVAL, outnumbers_counters(event, group), "arch/x86/events/intel/uncore.c: uncore_validate_group");
	return 0;
}

RULES(intel_pt_rules)
{
	REFUSE(ENOENT, event->attr.type != event->pmu->type, "arch/x86/events/intel/pt.c: pt_event_init");
	return 0;
}

static int (*const driver_rules[])(struct sim_event *, const struct sim_group *, const char **) = {
	[DRIVER_INTEL] = intel_rules,
	[DRIVER_AMD] = amd_rules,
	[DRIVER_ARM] = arm_rules,
	[DRIVER_IBS] = ibs_rules,
	[DRIVER_UNCORE] = uncore_rules,
	[DRIVER_INTEL_PT] = intel_pt_rules,
};

static int offer_to_pmu(struct sim_event *event, const struct sim_pmu *pmu, const struct sim_group *group,
			const char **source)
{
	event->pmu = pmu;
	PASS_ON(driver_rules[pmu->driver](event, group, source));
	REFUSE(EINVAL, (pmu->traits & NO_EXCLUDE) && excludes_anything(&event->attr), CORE "perf_try_init_event");
	REFUSE(EOPNOTSUPP, (pmu->traits & NO_INTERRUPT) && event->attr.sample_period, CORE "perf_event_open");
	return 0;
}

/* The PMU of the event's type is asked, and failing that, each in turn. */
RULES(find_pmu)
{
	struct perf_event_attr *attr = &event->attr;
	uint32_t named_type = is_generic(event) ? attr->config >> 32 : 0;
	uint32_t type = is_generic(event) ? named_type ?: PERF_TYPE_RAW : attr->type;
	const struct sim_pmu *pmu = sim_machine()->pmus;
	int errnum;

	if (is_generic(event))
		attr->config = (uint32_t)attr->config;
	while (pmu->name && pmu->type != type)
		pmu++;
	if (pmu->name) {
		REFUSE(ENOENT, named_type && type != PERF_TYPE_RAW && !(pmu->traits & EXTENDED_HW_TYPE),
		       CORE "perf_init_event");
		errnum = offer_to_pmu(event, pmu, group, source);
		if (errnum != ENOENT || attr->type == type || named_type)
			return errnum;
	}
	for (pmu = sim_machine()->pmus; pmu->name; pmu++) {
		errnum = offer_to_pmu(event, pmu, group, source);
		if (errnum != ENOENT)
			return errnum;
	}
	*source = CORE "perf_init_event";
	return ENOENT;
}

static bool has_bytes_from(const struct perf_event_attr *attr, size_t offset)
{
	while (offset < attr->size && !((const char *)attr)[offset])
		offset++;
	return offset < attr->size;
}

/* The word of one-bit fields, which starts with `disabled`. */
static uint64_t flags_of(const struct perf_event_attr *attr)
{
	uint64_t flags;

	memcpy(&flags, (const char *)attr + offsetof(struct perf_event_attr, read_format) + sizeof(flags), sizeof(flags));
	return flags;
}

int sim_event__check(struct sim_event *event, const struct perf_event_attr *asked, const struct sim_group *group,
		     const char **source)
{
	const struct perf_event_attr *attr = &event->attr;
	const struct sim_event *leader = group->nr ? group->events[0] : event;
	long paranoid = geteuid() ? sim_sysctl("perf_event_paranoid") : -1;
	uint64_t branch_types = samples(event, PERF_SAMPLE_BRANCH_STACK) ? attr->branch_sample_type : 0;
	bool is_6_12 = sim_machine()->kernel >= LINUX(6, 12);

	REFUSE(E2BIG, has_bytes_from(asked, is_6_12 ? 136 : 128), CORE "perf_copy_attr");
	REFUSE(EINVAL, flags_of(attr) >= BIT(38) || attr->sample_type >= BIT(25), CORE "perf_copy_attr");
	REFUSE(EINVAL, branch_types >= BIT(is_6_12 ? 20 : 19), CORE "perf_copy_attr");
	REFUSE(EACCES, paranoid > 1 && (branch_types & (PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_HV)),
	       CORE "perf_copy_attr");
	REFUSE(EACCES, paranoid > 2, CORE "perf_event_open, as Debian patches it");
	REFUSE(EACCES, paranoid > 1 && !attr->exclude_kernel, CORE "perf_event_open");
	REFUSE(EACCES, paranoid > 1 && is_6_12 && samples(event, PERF_SAMPLE_CALLCHAIN) && !attr->exclude_callchain_kernel,
	       CORE "perf_event_open");
	REFUSE(EINVAL, attr->freq && attr->sample_freq > (uint64_t)sim_sysctl("perf_event_max_sample_rate"),
	       CORE "perf_event_open");
	REFUSE(EPERM, samples(event, PERF_SAMPLE_REGS_INTR) && sim_sysctl("is_locked_down"), CORE "perf_event_open");
	REFUSE(EINVAL, event->pid >= 0 && leader->attr.inherit != attr->inherit, CORE "perf_event_open");
	REFUSE(EINVAL, event->cpu >= sim_machine()->nr_cpus, CORE "perf_event_alloc");
	REFUSE(EINVAL, !is_6_12 && attr->inherit && samples(event, PERF_SAMPLE_READ), CORE "perf_event_alloc of 6.1");

	event->pmu = &software_pmu;
	if (attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT && attr->type != PERF_TYPE_BREAKPOINT)
		PASS_ON(find_pmu(event, group, source));

	REFUSE(EACCES, paranoid > 0 && event->pid < 0, CORE "find_get_context");
	REFUSE(ENODEV, event->pid < 0 && !sim_cpu__is_online(event->cpu), CORE "perf_event_open");
	REFUSE(EINVAL, leader->cpu != event->cpu, CORE "perf_event_open");
	REFUSE(EINVAL, event->pmu != &software_pmu && GROUP_HAS(each->pmu != &software_pmu && each->pmu != event->pmu),
	       CORE "perf_event_open");
	return 0;
}
