// SPDX-License-Identifier: GPL-2.0
#include "util/event/refusal.h"

#include <errno.h>
#include <sys/resource.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/names.h"
#include "util/event/system.h"

#define PRIVILEGE "as root or with CAP_PERFMON"

static struct error *too_paranoid(const char *what, s64 paranoid, int needed)
{
	/* The levels above 2 are those of Debian and Ubuntu, where CAP_PERFMON may not be enough. */
	return error__hint(
		error__new("no permission to %s: kernel.perf_event_paranoid is %" PRId64, what, paranoid),
		"Run %s, or have root run: sysctl kernel.perf_event_paranoid=%d",
		paranoid > 2 ? "as root" : PRIVILEGE, needed);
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
	if ((evsel->attr.branch_sample_type & (PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_HV)) &&
	    paranoid > 1)
		return too_paranoid("record the kernel's branches", paranoid, 1);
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

static struct error *explain_descriptors(const struct evsel *evsel, const struct event_scope *scope)
{
	size_t nr_cpus = cpu_map__nr(&evsel->cpus), nr_threads = thread_map__nr(&scope->threads);
	struct rlimit limit = {};

	getrlimit(RLIMIT_NOFILE, &limit);
	return error__hint(
		error__new("too many open files for the event %s: the limit is %" PRIu64, evsel->name,
			   (u64)limit.rlim_cur),
		"Each event takes %zu descriptor%s, for %zu thread%s on %zu CPU%s. Raise 'ulimit -Hn', or watch fewer.",
		nr_cpus * nr_threads, text__plural(nr_cpus * nr_threads), nr_threads,
		text__plural(nr_threads), nr_cpus, text__plural(nr_cpus));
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
	if (errnum == ENOSPC && attr->type == PERF_TYPE_BREAKPOINT)
		return error__hint(error__new("no debug register is left for %s", evsel->name),
				   "Most processors have four.");
	if (errnum == EINVAL && attr->type == PERF_TYPE_BREAKPOINT)
		return error__hint(
			error__new("this machine cannot set the breakpoint %s", evsel->name),
			"The length is 1, 2, 4 or 8, and divides the address. x86 cannot watch reads alone: use rw.");
	if (errnum == EBUSY)
		return error__hint(error__new("the hardware for the event %s is in use", evsel->name),
				   "Another event has it to itself, in this command or in another program.");
	return NULL;
}

/* An event to try, and where. */
struct trial {
	struct evsel evsel; /* only its attr is set */
	pid_t tid;
};

#define LONG_PERIOD (1 << 20)

static void without_idle_filter(struct trial *trial)
{
	trial->evsel.attr.exclude_idle = 0;
}

static void without_filters(struct trial *trial)
{
	struct perf_event_attr *attr = &trial->evsel.attr;

	attr->exclude_user = attr->exclude_kernel = attr->exclude_hv = attr->exclude_host =
		attr->exclude_guest = 0;
}

static void without_interrupt_registers(struct trial *trial)
{
	trial->evsel.attr.sample_type &= ~PERF_SAMPLE_REGS_INTR;
}

static void without_branch_calls(struct trial *trial)
{
	if (evsel__has_lbr_stack(&trial->evsel))
		trial->evsel.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
}

static void without_branch_filter(struct trial *trial)
{
	if (evsel__samples(&trial->evsel, PERF_SAMPLE_BRANCH_STACK))
		trial->evsel.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
}

static void with_long_period(struct trial *trial)
{
	if (trial->evsel.attr.sample_period && !trial->evsel.attr.freq)
		trial->evsel.attr.sample_period = LONG_PERIOD;
}

static void on_whole_cpu(struct trial *trial)
{
	trial->tid = THREAD_ANY;
	trial->evsel.attr.inherit = 0;
}

static void as_count(struct trial *trial)
{
	struct perf_event_attr *attr = &trial->evsel.attr;

	if (attr->sample_period)
		*attr = (struct perf_event_attr){ .type = attr->type,
						  .config = attr->config,
						  .config1 = attr->config1,
						  .config2 = attr->config2,
						  .exclude_kernel = attr->exclude_kernel,
						  .exclude_hv = attr->exclude_hv };
}

static void as_count_on_whole_cpu(struct trial *trial)
{
	if (trial->evsel.attr.sample_period) {
		as_count(trial);
		on_whole_cpu(trial);
	}
}

static void as_samples(struct trial *trial)
{
	trial->evsel.attr.sample_period = trial->evsel.attr.sample_period ?: LONG_PERIOD;
}

#define CANNOT_SAMPLE "this machine cannot sample the event", "It can only count it: try perf stat."

/* The changes to try, from the least on. The event's name follows each message. */
static const struct suspect {
	void (*change)(struct trial *trial);
	const char *message, *hint;
} suspects[] = {
	{ without_idle_filter, "this machine cannot leave idle time out of the event", "Try it without I." },
	{ without_filters, "this machine cannot filter the event",
	  "Its PMU cannot tell user space, the kernel and guests apart: try it without u, k, h, G or H." },
	{ without_interrupt_registers, "the kernel does not give the interrupt's registers for the event",
	  "It refuses -I when it is locked down, as under Secure Boot. --user-regs still works." },
	{ without_branch_calls, "this machine's branch records keep no call stack for the event",
	  "Use --call-graph auto instead of lbr." },
	{ without_branch_filter, "this machine cannot record these kinds of branch for the event",
	  "Try -j with fewer words, or -b." },
	{ with_long_period, "the period is too short for the event",
	  "Choose a longer one with -c, or a frequency with -F." },
	{ on_whole_cpu, "this machine cannot follow a task with the event",
	  "Watch whole CPUs, with -a or -C." },
	{ as_samples, "this machine cannot count the event", "It can only sample it: try perf record." },
	{ as_count, CANNOT_SAMPLE },
	{ as_count_on_whole_cpu, CANNOT_SAMPLE },
};

/* NULL if no change helps. */
static struct error *explain_by_trials(const struct evsel *evsel, const struct event_scope *scope,
				       const struct event_fd *where, int errnum)
{
	struct trial trial = { .evsel.newer = evsel->newer, .tid = where->tid };

	trial.evsel.attr.precise_ip = 0;
	if (!evsel__is_leader(evsel) && !evsel__probe(&trial.evsel, scope, trial.tid, where->cpu))
		return error__hint(
			error__from_errno(errnum, "cannot add the event %s to its group", evsel->name),
			"A group must fit on the counters of one PMU. Try the events without braces.");
	array__for_each(suspect, suspects) {
		struct trial changed = trial;

		/* A count has no branch records either, so it would not tell which of the two is lacking. */
		if (suspect->change == as_count && evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK))
			break;
		suspect->change(&changed);
		if (changed.tid == trial.tid &&
		    !memcmp(&changed.evsel.attr, &trial.evsel.attr, sizeof(trial.evsel.attr)))
			continue;
		if (!evsel__probe(&changed.evsel, scope, changed.tid, where->cpu))
			return error__hint(error__new("%s %s", suspect->message, evsel->name), "%s",
					   suspect->hint);
	}
	return NULL;
}

static struct error *explain_absence(const struct evsel *evsel)
{
	if (evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK))
		return error__hint(
			error__new("this machine has no branch records for the event %s", evsel->name),
			"-b, -j and --call-graph lbr need a hardware event, on a processor that keeps them.");
	return error__hint(
		error__new("this machine cannot %s the event %s",
			   evsel->attr.sample_period ? "sample" : "count", evsel->name),
		"%s",
		evsel->request.pmu ?
			"'perf list' shows the events that it has." :
			"A virtual machine often has no hardware counters; cpu-clock works anywhere.");
}

/* May change `*errnum` to one that says more. */
static struct error *explain(const struct evsel *evsel, const struct event_scope *scope,
			     const struct event_fd *where, int *errnum)
{
	const struct perf_event_attr *attr = &evsel->attr;

	if (*errnum == EACCES)
		return explain_permission(evsel, where, *errnum);
	if (*errnum == EMFILE)
		return explain_descriptors(evsel, scope);
	if (*errnum == ESRCH)
		return error__new("thread %d has exited", where->tid);
	if (*errnum == ENOSYS)
		return error__hint(error__new("this kernel has no performance events"),
				   "They need a kernel built with CONFIG_PERF_EVENTS.");
	if (*errnum == E2BIG)
		return error__new("this kernel is too old for the terms of the event %s", evsel->name);
	TRY(explain_limit("perf_event_max_sample_rate", attr->freq ? attr->sample_freq : 0, "Hz"));
	TRY(explain_limit("perf_event_max_stack", attr->sample_max_stack, "frames"));
	TRY(explain_by_kind(evsel, *errnum));
	TRY(explain_by_trials(evsel, scope, where, *errnum));
	if (*errnum == EPERM)
		return explain_permission(evsel, where, *errnum);

	/* A processor's driver answers so for a generic event that it has no counterpart of. */
	if (*errnum == EINVAL && attr__is_of_core(attr))
		*errnum = ENOENT;
	if (errno__is_unsupported_event(*errnum))
		return explain_absence(evsel);
	return error__from_errno(*errnum, "cannot open the event %s", evsel->name);
}

struct error *fallback__explain_refusal(const struct fallback *fallback, const struct event_fd *where,
					int errnum)
{
	struct evsel evsel = *fallback->evsel; /* borrows all that the event owns */
	struct error *err;

	if (evsel__is_leader(fallback->evsel))
		evsel.leader = &evsel;
	evsel.attr.exclude_guest = fallback->wanted.exclude_guest;

	/*
	 * A PMU that cannot tell the levels apart refuses the user level too, but permission is what is
	 * missing.
	 */
	if (fallback__left_out_kernel(fallback) && !evsel.request.is_of_core &&
	    evsel.attr.type >= PERF_TYPE_MAX && (errnum == EINVAL || errnum == EACCES)) {
		evsel.attr = fallback->wanted;
		errnum = EACCES;
	}
	err = explain(&evsel, fallback->scope, where, &errnum);
	err->errnum = errnum;
	return err;
}
