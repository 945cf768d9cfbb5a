// SPDX-License-Identifier: GPL-2.0
#include "util/event/refusal.h"

#include <errno.h>
#include <sys/resource.h>

#include "lib/file.h"
#include "util/event/names.h"
#include "util/event/open.h"
#include "util/event/system.h"

#define PRIVILEGE "as root or with CAP_PERFMON"

static struct error *too_paranoid(const char *what, s64 paranoid, int needed)
{
	return error__hint(
		error__new("no permission to %s: kernel.perf_event_paranoid is %" PRId64, what, paranoid),
		"Run " PRIVILEGE ", or have root run: sysctl kernel.perf_event_paranoid=%d", needed);
}

static bool belongs_to_another_user(pid_t tid)
{
	char *path __free = xasprintf("/proc/%d/status", tid);
	struct stat st;

	return !stat(path, &st) && st.st_uid != geteuid();
}

static struct error *explain_permission(const struct evsel *evsel, const struct event_fd *where, int errnum)
{
	s64 paranoid = geteuid() ? sysctl__kernel("perf_event_paranoid", -1) : -1;
	char *in_kernel __free = xasprintf("watch %s in the kernel", evsel->name);

	if (where->tid == THREAD_ANY && paranoid > 0)
		return too_paranoid("watch whole CPUs", paranoid, 0);
	if (where->tid != THREAD_ANY && geteuid() && belongs_to_another_user(where->tid))
		return error__hint(
			error__new("no permission to watch thread %d, which is not this user's", where->tid),
			"Run as its owner, " PRIVILEGE ".");
	if (!evsel->attr.exclude_kernel && paranoid > 1)
		return too_paranoid(in_kernel, paranoid, evsel__is_tracepoint(evsel) ? -1 : 1);
	if (evsel__samples(evsel, PERF_SAMPLE_PHYS_ADDR) && paranoid > 1)
		return too_paranoid("sample physical addresses", paranoid, 1);
	if (evsel->attr.namespaces && geteuid())
		return error__hint(error__new("no permission to record namespaces"), "Run " PRIVILEGE ".");
	if (paranoid > 2)
		return too_paranoid("use performance events", paranoid, 2);
	if (evsel__is_tracepoint(evsel) && paranoid > -1)
		return too_paranoid("read the data of tracepoints", paranoid, -1);
	return error__hint(
		error__from_errno(errnum, "cannot open the event %s", evsel->name),
		"A seccomp filter or a security module may forbid it. A container needs CAP_PERFMON.");
}

static struct error *explain_descriptors(const struct evsel *evsel)
{
	struct rlimit limit = {};

	getrlimit(RLIMIT_NOFILE, &limit);
	return error__hint(error__new("too many open files for the event %s: the limit is %" PRIu64,
				      evsel->name, (u64)limit.rlim_cur),
			   "Each event takes a descriptor for each thread on each CPU. "
			   "Raise 'ulimit -Hn', or watch fewer.");
}

/* The attr asks for `wanted` of something that a setting limits. NULL if that is not the trouble. */
static struct error *explain_limit(const char *setting, u64 wanted, const char *unit)
{
	s64 limit = sysctl__kernel(setting, INT64_MAX);

	if (wanted <= (u64)limit)
		return NULL;
	return error__hint(error__new("%" PRIu64 " %s is over the limit: kernel.%s is %" PRId64, wanted, unit,
				      setting, limit),
			   "Ask for less, or have root run: sysctl kernel.%s=%" PRIu64, setting, wanted);
}

/* NULL if the kind of event is not the trouble. */
static struct error *explain_by_kind(const struct evsel *evsel, int errnum)
{
	const struct perf_event_attr *attr = &evsel->attr;

	if (attr->type == EVENT_TYPE_TOOL)
		return error__new("only perf stat has the event %s", evsel->name);
	if (errnum == EOPNOTSUPP && evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK))
		return error__hint(
			error__new("this machine has no branch records for the event %s", evsel->name),
			"-b, -j and --call-graph lbr need a hardware event, on a processor that keeps them.");
	if (errnum == ENOSPC && attr->type == PERF_TYPE_BREAKPOINT)
		return error__hint(error__new("no debug register is left for %s", evsel->name),
				   "Most processors have four.");
	if (errnum == EINVAL && attr->type == PERF_TYPE_BREAKPOINT)
		return error__hint(
			error__new("this machine cannot set the breakpoint %s", evsel->name),
			"The length is 1, 2, 4 or 8, and divides the address. x86 cannot watch reads alone: use rw.");
	if (errnum == EINVAL && !attr->sample_period && evsel->request.has_levels &&
	    attr->type >= PERF_TYPE_MAX)
		return error__hint(
			error__from_errno(errnum, "cannot count the event %s", evsel->name),
			"Many PMUs cannot tell user space from the kernel: try it without u, k or h.");
	if (errnum == EINVAL && attr->sample_period && evsel->request.pmu && attr->type >= PERF_TYPE_MAX)
		return error__hint(error__from_errno(errnum, "cannot sample the event %s", evsel->name),
				   "Many PMUs can only count: try perf stat.");
	return NULL;
}

static struct error *explain(const struct evsel *evsel, const struct event_fd *where, int errnum)
{
	const struct perf_event_attr *attr = &evsel->attr;

	if (errnum == EACCES || errnum == EPERM)
		return explain_permission(evsel, where, errnum);
	if (errnum == EMFILE)
		return explain_descriptors(evsel);
	if (errnum == ESRCH)
		return error__new("thread %d has exited", where->tid);
	if (errnum == ENOSYS)
		return error__hint(error__new("this kernel has no performance events"),
				   "They need a kernel built with CONFIG_PERF_EVENTS.");
	if (errnum == E2BIG)
		return error__new("this kernel is too old for the terms of the event %s", evsel->name);
	TRY(explain_limit("perf_event_max_sample_rate", attr->freq ? attr->sample_freq : 0, "Hz"));
	TRY(explain_limit("perf_event_max_stack", attr->sample_max_stack, "frames"));
	TRY(explain_by_kind(evsel, errnum));
	if (errno__is_unsupported_event(errnum))
		return error__hint(
			error__new("this machine cannot %s the event %s",
				   attr->sample_period ? "sample" : "count", evsel->name),
			"A virtual machine often has no hardware counters; cpu-clock works anywhere.");
	if (errnum == EINVAL && !evsel__is_leader(evsel))
		return error__hint(
			error__from_errno(errnum, "cannot add the event %s to its group", evsel->name),
			"A group must fit on the counters of one PMU. Try the events without braces.");
	return error__from_errno(errnum, "cannot open the event %s", evsel->name);
}

struct error *evsel__explain_refusal(const struct evsel *evsel, const struct event_fd *where, int errnum)
{
	struct error *err = explain(evsel, where, errnum);

	err->errnum = errnum;
	return err;
}
