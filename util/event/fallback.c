// SPDX-License-Identifier: GPL-2.0
#include "util/event/fallback.h"

#include <errno.h>
#include <unistd.h>

#include "lib/text.h"
#include "util/event/names.h"
#include "util/event/qualifiers.h"

void fallback__init(struct fallback *fallback, struct evsel *evsel, const struct event_scope *scope)
{
	if (evsel->request.most_precise)
		evsel->attr.precise_ip = MAX_PRECISE_IP;
	*fallback = (struct fallback){ .evsel = evsel, .wanted = evsel->attr, .scope = scope };
}

static bool step_to_user_level(struct fallback *fallback, int errnum)
{
	struct evsel *evsel = fallback->evsel;

	/* Most tracepoints fire only in the kernel: they would open, and then stay silent. */
	if (errnum != EACCES || evsel->request.has_levels || evsel->attr.exclude_kernel ||
	    (evsel->request.tracepoint && !text__starts_with(evsel->request.tracepoint, "syscalls/")))
		return false;
	evsel->attr.exclude_kernel = evsel->attr.exclude_hv = 1;
	return true;
}

/* Newer kernels want the kernel's frames declined in so many words, even by a user-level event. */
static bool step_to_user_frames(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (errnum != EACCES || !attr->exclude_kernel || attr->exclude_callchain_kernel ||
	    !(attr->sample_type & PERF_SAMPLE_CALLCHAIN))
		return false;
	attr->exclude_callchain_kernel = 1;
	return true;
}

/* An attr, as words that can be combined. */
union attr_bits {
	struct perf_event_attr attr;
	struct perf_event_attr_newer newer;
	u64 words[ATTR_SIZE_7_3 / sizeof(u64)];
};

#define ATTR(...)                       \
	{                               \
		.attr = { __VA_ARGS__ } \
	}
#define WITH_BRANCHES ATTR(.sample_type = PERF_SAMPLE_BRANCH_STACK)

/* What an older kernel refuses with EINVAL, newest first. */
static const struct newer_feature {
	const char *what;
	bool is_missed; /* or else a recording is complete without it */
	union attr_bits bits;
	union attr_bits given; /* it is new only together with these */
	union attr_bits instead;
} newer_features[] = {
	{ "deferred call chains", false, { .newer = { .defer_callchain = 1 } } },
	{ "records of deferred call chains", false, { .newer = { .defer_output = 1 } } },
	{ "following new tasks", true, ATTR(.inherit = 1),
	  ATTR(.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID) },
	{ "branch counters", true, ATTR(.branch_sample_type = KERNEL_SAMPLE_BRANCH_COUNTERS), WITH_BRANCHES },
	{ "its own count of lost samples", false, ATTR(.read_format = PERF_FORMAT_LOST) },
	{ "build ids in mappings", false, ATTR(.build_id = 1) },
	{ "split weights", false, ATTR(.sample_type = PERF_SAMPLE_WEIGHT_STRUCT),
	  .instead = ATTR(.sample_type = PERF_SAMPLE_WEIGHT) },
	{ "code page sizes", true, ATTR(.sample_type = PERF_SAMPLE_CODE_PAGE_SIZE) },
	{ "data page sizes", true, ATTR(.sample_type = PERF_SAMPLE_DATA_PAGE_SIZE) },
	{ "changes to the kernel's code", false, ATTR(.text_poke = 1) },
	{ "the samples' cgroups", true, ATTR(.sample_type = PERF_SAMPLE_CGROUP) },
	{ "records of new cgroups", false, ATTR(.cgroup = 1) },
	{ "the branch records' index", false, ATTR(.branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX),
	  WITH_BRANCHES },
	{ "records of BPF programs", false, ATTR(.bpf_event = 1) },
	{ "records of kernel symbols", false, ATTR(.ksymbol = 1) },
	{ "records of namespaces", true, ATTR(.namespaces = 1) },
};

/* Asks with an event that cannot be refused with EINVAL for any other reason. */
static bool kernel_rejects(const struct event_scope *scope, const union attr_bits *bits)
{
	struct evsel probe = { .newer = bits->newer };
	int fd;

	probe.attr.type = PERF_TYPE_SOFTWARE;
	probe.attr.config = PERF_COUNT_SW_DUMMY;
	probe.attr.disabled = probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	if (evsel__samples(&probe, PERF_SAMPLE_BRANCH_STACK))
		probe.attr.branch_sample_type |= PERF_SAMPLE_BRANCH_ANY;
	fd = (scope->open_at ?: evsel__open_at)(&probe, 0, CPU_ANY, -1);
	if (fd >= 0)
		close(fd);
	return fd < 0 && errno == EINVAL;
}

static bool fallback__drop_if_rejected(struct fallback *fallback, const struct newer_feature *feature)
{
	union attr_bits has = { .newer = fallback->evsel->newer }, needs;

	for (size_t i = 0; i < ARRAY_SIZE(has.words); i++) {
		needs.words[i] = feature->bits.words[i] | feature->given.words[i];
		if (needs.words[i] & ~has.words[i])
			return false;
		has.words[i] = (has.words[i] & ~feature->bits.words[i]) | feature->instead.words[i];
	}
	if (!kernel_rejects(fallback->scope, &needs))
		return false;
	fallback->evsel->newer = has.newer;
	fallback->dropped |= BIT(feature - newer_features);
	return true;
}

static bool step_to_older_abi(struct fallback *fallback, int errnum)
{
	array__for_each(feature, newer_features) {
		if (errnum == EINVAL && fallback__drop_if_rejected(fallback, feature))
			return true;
	}
	return false;
}

static bool step_to_less_precise(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (!attr->precise_ip || (errnum != EINVAL && !errno__is_unsupported_event(errnum)))
		return false;
	attr->precise_ip--;
	return true;
}

/* Some PMUs cannot count in guests, or cannot be precise there, and want that acknowledged. */
static bool step_to_host_only(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (errnum != EOPNOTSUPP || attr->exclude_guest || attr->exclude_host ||
	    attr->type == PERF_TYPE_SOFTWARE)
		return false;
	attr->exclude_guest = 1;
	attr->precise_ip = fallback->wanted.precise_ip;
	return true;
}

/* Time is a fair stand-in for cycles in a profile, but not in a count. */
static bool step_to_clock(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (!errno__is_unsupported_event(errnum) || attr->type != PERF_TYPE_HARDWARE ||
	    attr__plain_config(attr) != PERF_COUNT_HW_CPU_CYCLES || !attr->sample_period)
		return false;
	attr->type = PERF_TYPE_SOFTWARE;
	attr->config = thread_map__is_any(&fallback->scope->threads) ? PERF_COUNT_SW_CPU_CLOCK :
								       PERF_COUNT_SW_TASK_CLOCK;
	attr->precise_ip = fallback->wanted.precise_ip;
	attr->exclude_guest = fallback->wanted.exclude_guest;
	return true;
}

bool fallback__step_down(struct fallback *fallback, int errnum)
{
	return step_to_user_level(fallback, errnum) || step_to_user_frames(fallback, errnum) ||
	       step_to_older_abi(fallback, errnum) || step_to_less_precise(fallback, errnum) ||
	       step_to_host_only(fallback, errnum) || step_to_clock(fallback, errnum);
}

int fallback__give_up(const struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	/* A PMU that cannot tell the levels apart refuses the user level too, but permission is what is
	 * missing. */
	if (errnum == EINVAL && attr->exclude_kernel != fallback->wanted.exclude_kernel &&
	    attr->type >= PERF_TYPE_MAX)
		errnum = EACCES;
	if (errnum != EACCES || attr->type >= PERF_TYPE_MAX)
		*attr = fallback->wanted;
	return errnum;
}

static char *name_at_user_level(const struct evsel *evsel)
{
	const char *name = evsel->name, *colon = strrchr(name, ':');
	bool has_modifiers = colon && modifiers__are_known(colon + 1);
	bool has_terms =
		evsel->attr.type == PERF_TYPE_BREAKPOINT ? text__ends_with(name, "/") : !!strchr(name, '/');

	return xasprintf("%s%su", name, has_modifiers || has_terms ? "" : ":");
}

/* The event of --off-cpu, which has a name and records the switches too, can do without samples. */
static bool evsel__samples_only_kernel(const struct evsel *evsel)
{
	return evsel->attr.sample_period && !(evsel->attr.context_switch && evsel->request.has_name) &&
	       (evsel__is_software(evsel, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
		evsel__is_software(evsel, PERF_COUNT_SW_CPU_MIGRATIONS));
}

void fallback__report(const struct fallback *fallback, struct log *log)
{
	struct evsel *evsel = fallback->evsel;
	const struct perf_event_attr *attr = &evsel->attr, *wanted = &fallback->wanted;
	bool is_clock = attr->type != wanted->type,
	     is_user_only = attr->exclude_kernel != wanted->exclude_kernel;

	if (!evsel->request.has_name && (is_clock || is_user_only))
		replace_string(&evsel->name, is_clock ? attr__name(attr) : name_at_user_level(evsel));
	if (is_clock)
		log__warning(log, "this machine cannot sample CPU cycles: using %s instead",
			     attr->config == PERF_COUNT_SW_CPU_CLOCK ? "cpu-clock" : "task-clock");
	if (is_user_only && evsel__samples_only_kernel(evsel))
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"%s will have no samples: it happens in the kernel, which this user may not watch",
					evsel->name),
				"Run as root. --switch-events and --off-cpu work for any user."));
	else if (is_user_only)
		log__debug(log, "%s leaves out the kernel, which this user may not watch", evsel->name);
	array__for_each(feature, newer_features) {
		if (fallback->dropped & BIT(feature - newer_features))
			(feature->is_missed ? log__warning :
					      log__debug)(log, "%s does without %s: this kernel is too old",
							  evsel->name, feature->what);
	}
	if (attr->precise_ip < wanted->precise_ip && !evsel->request.most_precise)
		log__warning(log, "%s runs at precision %d, the highest that this machine has for it",
			     evsel->name, attr->precise_ip);
}
