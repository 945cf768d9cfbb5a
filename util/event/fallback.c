// SPDX-License-Identifier: GPL-2.0
#include "util/event/fallback.h"

#include <errno.h>
#include <unistd.h>

#include "lib/text.h"
#include "util/event/names.h"
#include "util/event/open.h"

void fallback__init(struct fallback *fallback, struct evsel *evsel, bool system_wide)
{
	if (evsel->request.most_precise)
		evsel->attr.precise_ip = MAX_PRECISE_IP;
	*fallback = (struct fallback){ .evsel = evsel, .wanted = evsel->attr, .system_wide = system_wide };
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

/* Asks with an event that cannot be refused for any other reason. */
static bool kernel_rejects(struct perf_event_attr attr)
{
	struct evsel probe = { .attr = attr };
	int fd;

	probe.attr.type = PERF_TYPE_SOFTWARE;
	probe.attr.config = PERF_COUNT_SW_DUMMY;
	probe.attr.disabled = probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	fd = evsel__open_at(&probe, 0, CPU_ANY, -1);
	if (fd >= 0)
		close(fd);
	return fd < 0 && errno == EINVAL;
}

#define DROP_IF_REJECTED(attr, field, bits)                                                        \
	(((attr)->field & (bits)) && kernel_rejects((struct perf_event_attr){ .field = (bits) }) ? \
		 ((attr)->field &= ~(bits), true) :                                                \
		 false)

/* A recording is complete without any of these. */
static bool step_to_older_abi(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	return errnum == EINVAL &&
	       (DROP_IF_REJECTED(attr, read_format, PERF_FORMAT_LOST) ||
		DROP_IF_REJECTED(attr, build_id, 1) || DROP_IF_REJECTED(attr, bpf_event, 1) ||
		DROP_IF_REJECTED(attr, ksymbol, 1));
}

static bool step_to_less_precise(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (!attr->precise_ip || (errnum != EINVAL && !errno__is_unsupported_event(errnum)))
		return false;
	attr->precise_ip--;
	return true;
}

/* Time is a fair stand-in for cycles in a profile, but not in a count. */
static bool step_to_clock(struct fallback *fallback, int errnum)
{
	struct perf_event_attr *attr = &fallback->evsel->attr;

	if (!errno__is_unsupported_event(errnum) || attr->type != PERF_TYPE_HARDWARE ||
	    attr->config != PERF_COUNT_HW_CPU_CYCLES || !attr->sample_period)
		return false;
	attr->type = PERF_TYPE_SOFTWARE;
	attr->config = fallback->system_wide ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_TASK_CLOCK;
	attr->precise_ip = fallback->wanted.precise_ip;
	return true;
}

bool fallback__step_down(struct fallback *fallback, int errnum)
{
	return step_to_user_level(fallback, errnum) || step_to_user_frames(fallback, errnum) ||
	       step_to_older_abi(fallback, errnum) || step_to_less_precise(fallback, errnum) ||
	       step_to_clock(fallback, errnum);
}

static char *name_at_user_level(const struct evsel *evsel)
{
	const char *name = evsel->name, *colon = strchr(name, ':');

	if (colon && evsel->request.tracepoint)
		colon = strchr(colon + 1, ':');
	return xasprintf("%s%su", name, colon || strchr(name, '/') ? "" : ":");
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
			     fallback->system_wide ? "cpu-clock" : "task-clock");
	if (is_user_only)
		log__debug(log, "%s leaves out the kernel, which this user may not watch", evsel->name);
	if (attr->precise_ip < wanted->precise_ip && !evsel->request.most_precise)
		log__warning(log, "%s runs at precision %d, the highest that this machine has for it",
			     evsel->name, attr->precise_ip);
}
