// SPDX-License-Identifier: GPL-2.0
#include "util/event/fallback.h"

#include <errno.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/event/metrics/metrics.h"
#include "util/event/names.h"
#include "util/event/qualifiers.h"
#include "util/event/system.h"

/*
 * What the event's own PMU offers. AMD's has no precision, and passes precise events on to IBS, which is
 * another PMU, and so cannot share a group with the counters.
 */
static unsigned int evsel__own_precision(const struct evsel *evsel)
{
	s64 level;

	if (!evsel->request.is_of_core ||
	    !file__read_number(&level, "%s/bus/event_source/devices/%s/caps/max_precise", sysfs__root(),
			       evsel->request.pmu))
		return MAX_PRECISE_IP;
	return min(level, MAX_PRECISE_IP);
}

void fallback__init(struct fallback *fallback, struct evsel *evsel, const struct event_scope *scope)
{
	if (evsel->request.most_precise)
		evsel->attr.precise_ip = MAX_PRECISE_IP;
	if (evsel->request.most_precise && evsel->leader->nr_members > 1)
		evsel->attr.precise_ip = evsel__own_precision(evsel);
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

static bool step_to_older_abi(struct fallback *fallback, int errnum)
{
	return errnum == EINVAL &&
	       evsel__drop_lacking_feature(fallback->evsel, fallback->scope, &fallback->dropped);
}

/*
 * Older drivers for Arm do not know a PMU's type in the high bits of a generic event's config. They need none
 * for an event that is bound to a CPU, because the kernel asks each PMU in turn, and only that CPU's own
 * accepts it.
 */
static bool step_to_plain_config(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (errnum != ENOENT || attr->config == attr__plain_config(attr) ||
	    cpu_map__has(&fallback->evsel->cpus, CPU_ANY))
		return false;
	attr->config = attr__plain_config(attr);
	return true;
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

/* Time is a fair stand-in for cycles in a profile, but not in a count of its own. */
static bool step_to_clock(struct fallback *fallback, int errnum)
{
	struct evsel *evsel = fallback->evsel;
	struct perf_event_attr *attr = &evsel->attr;
	bool is_sampled = attr->sample_period || evsel->leader->request.replaces_cycles;

	if (!errno__is_unsupported_event(errnum) || !is_sampled || attr->type == PERF_TYPE_SOFTWARE ||
	    !evsel__counts_generic(evsel, "cycles"))
		return false;

	/* The machine may well sample cycles without these. */
	if (evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK) || (attr->exclude_idle && errnum == EOPNOTSUPP))
		return false;

	/*
	 * A clock follows a thread onto every kind of core, so each kind's event would take the same samples.
	 */
	if (evsel__pmu_prefix(evsel) && cpu_map__has(&evsel->cpus, CPU_ANY))
		return false;
	fallback__restore_hardware(fallback);
	attr->type = PERF_TYPE_SOFTWARE;
	attr->config = thread_map__is_any(&fallback->scope->threads) ? PERF_COUNT_SW_CPU_CLOCK :
								       PERF_COUNT_SW_TASK_CLOCK;
	return true;
}

bool fallback__step_down(struct fallback *fallback, int errnum)
{
	return step_to_user_level(fallback, errnum) || step_to_user_frames(fallback, errnum) ||
	       step_to_older_abi(fallback, errnum) || step_to_plain_config(fallback, errnum) ||
	       step_to_less_precise(fallback, errnum) || step_to_host_only(fallback, errnum) ||
	       step_to_clock(fallback, errnum);
}

void fallback__restore_hardware(const struct fallback *fallback)
{
	fallback->evsel->attr.precise_ip = fallback->wanted.precise_ip;
	fallback->evsel->attr.exclude_guest = fallback->wanted.exclude_guest;
}

bool fallback__left_out_kernel(const struct fallback *fallback)
{
	return fallback->evsel->attr.exclude_kernel != fallback->wanted.exclude_kernel;
}

static bool fallback__took_clock(const struct fallback *fallback)
{
	return fallback->evsel->attr.type != fallback->wanted.type;
}

/* The clocks of several kinds of core keep their PMUs' names, which tell them apart. */
static char *name_as_clock(const struct evsel *evsel)
{
	char *name __free = attr__name(&evsel->attr);
	char *modifiers = name, *clock = strsep(&modifiers, ":");
	int prefix = (int)evsel__pmu_prefix(evsel);

	if (prefix)
		return xasprintf("%.*s/%s/%s", prefix, evsel->name, clock, modifiers ?: "");
	return attr__name(&evsel->attr);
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

void fallback__rename(const struct fallback *fallback)
{
	struct evsel *evsel = fallback->evsel;

	evsel->request.replaces_cycles = fallback__took_clock(fallback);
	if (evsel->request.has_name)
		return;
	if (fallback__took_clock(fallback))
		replace_string(&evsel->name, name_as_clock(evsel));
	else if (fallback__left_out_kernel(fallback))
		replace_string(&evsel->name, name_at_user_level(evsel));
}

void fallback__tell(const struct fallback *fallback, struct log *log)
{
	const struct evsel *evsel = fallback->evsel;
	const struct perf_event_attr *attr = &evsel->attr, *wanted = &fallback->wanted;
	bool is_user_only = fallback__left_out_kernel(fallback);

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
	evsel__tell_dropped_features(evsel, fallback->dropped, log);
	if (attr->precise_ip < wanted->precise_ip && !evsel->request.most_precise)
		log__warning(log, "%s runs at precision %d, the highest that this machine has for it",
			     evsel->name, attr->precise_ip);
}
