// SPDX-License-Identifier: GPL-2.0
#include "util/event/open.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/cgroup.h"
#include "util/event/fallback.h"
#include "util/event/filter.h"
#include "util/event/refusal.h"
#include "util/event/system.h"

void event_scope__exit(struct event_scope *scope)
{
	cpu_map__exit(&scope->cpus);
	thread_map__exit(&scope->threads);
	string_vec__exit(&scope->cgroups);
}

bool errno__is_unsupported_event(int errnum)
{
	return errnum == ENOENT || errnum == ENODEV || errnum == ENXIO || errnum == EOPNOTSUPP;
}

int evsel__open_at(const struct evsel *evsel, pid_t tid, int cpu, int group_fd)
{
	struct perf_event_attr_newer attr = evsel->newer;
	unsigned long flags = PERF_FLAG_FD_CLOEXEC | (evsel->request.cgroup ? PERF_FLAG_PID_CGROUP : 0);
	u32 size = evsel__attr_size(evsel);

	memcpy((u8 *)&attr + offsetof(struct perf_event_attr, size), &size, sizeof(size));
	return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, group_fd, flags);
}

static u64 descriptor_key(int cpu, pid_t tid)
{
	return (u64)(u32)cpu << 32 | (u32)tid;
}

static pid_t evsel__thread(const struct evsel *evsel, const struct event_scope *scope, pid_t of_target)
{
	if (evsel->request.sees_all_tasks)
		return THREAD_ANY;
	return evsel->request.follows_command ? scope->command : of_target;
}

/*
 * Returns 0, or the errno with which the kernel refused `*culprit`. Threads and CPUs that have gone are left
 * out.
 */
static int evsel__try_open(struct evsel *evsel, const struct event_scope *scope, int cgroup_fd,
			   struct event_fd *culprit)
{
	struct intmap leaders __cleanup(intmap__exit) = {};
	int excused = 0, errnum;

	vec__for_each(each, &evsel->leader->fds)
		intmap__set(&leaders, descriptor_key(each->cpu, each->tid), each);

	cpu_map__for_each(cpu, &evsel->cpus) {
		thread_map__for_each(thread, &scope->threads) {
			pid_t tid = evsel__thread(evsel, scope, thread->tid);
			const struct event_fd *leader = intmap__find(&leaders, descriptor_key(*cpu, tid));
			struct event_fd opened = { .cpu = *cpu, .tid = tid };

			if ((!leader && !evsel__is_leader(evsel)) ||
			    (evsel->request.sees_all_tasks && thread != scope->threads.threads.at))
				continue;
			*culprit = opened;
			opened.fd = (scope->open_at ?: evsel__open_at)(
				evsel, cgroup_fd >= 0 ? cgroup_fd : tid, *cpu, leader ? leader->fd : -1);
			errnum = errno;
			if (opened.fd >= 0)
				vec__push(&evsel->fds, opened);
			else if (errnum == ESRCH || (errnum == EACCES && scope->skip_refused))
				excused = excused == EACCES ? EACCES : errnum;
			else if (errno__is_unsupported_event(errnum) && sysfs__cpu_is_offline(*cpu))
				break;
			else
				return errnum;
		}
	}
	return evsel->fds.nr ? 0 : excused;
}

/* Counting on a second CPU of a die would count the same things again. */
static void cpu_map__keep_one_per_die(struct cpu_map *map)
{
	struct intmap dies __cleanup(intmap__exit) = {};
	size_t nr_kept = 0;

	cpu_map__for_each(cpu, map) {
		u64 die = (u64)sysfs__topology_id(*cpu, "physical_package_id") << 32 |
			  sysfs__topology_id(*cpu, "die_id");

		if (!intmap__find(&dies, die))
			map->cpus.at[nr_kept++] = *cpu;
		intmap__set(&dies, die, map);
	}
	map->cpus.nr = nr_kept;
}

/* Nothing else would tell why such an event stays empty. */
static void evsel__check_uncore_cpus(const struct evsel *evsel, const struct cpu_map *wanted, struct log *log)
{
	struct outbuf list __outbuf = {};

	cpu_map__for_each(cpu, &evsel->cpus) {
		if (cpu_map__has(wanted, *cpu))
			return;
	}
	cpu_map__print(&evsel->cpus, &list);
	if (list.len)
		log__warning(log, "%s is counted only on the CPUs %s, and none of them is chosen",
			     evsel->name, outbuf__str(&list));
}

static void evsel__choose_cpus(struct evsel *evsel, const struct event_scope *scope, struct log *log)
{
	const struct cpu_map *wanted = &scope->cpus;

	if (evsel->request.is_uncore && !cpu_map__has(wanted, CPU_ANY))
		evsel__check_uncore_cpus(evsel, wanted, log);
	if (!cpu_map__nr(&evsel->cpus) && !evsel->request.has_cpus)
		cpu_map__add_all(&evsel->cpus, wanted);
	else if (!evsel->request.on_all_cpus && !cpu_map__has(wanted, CPU_ANY))
		cpu_map__intersect(&evsel->cpus, wanted);
	if (evsel->request.is_per_package && thread_map__is_any(&scope->threads))
		cpu_map__keep_one_per_die(&evsel->cpus);
}

/* A group shares its leader's cgroup. Tracking has none, since a task can join a cgroup after its exec. */
static void evsel__choose_cgroup(struct evsel *evsel, const string_vec *cgroups)
{
	size_t position = cgroups->nr == 1 ? 0 : evsel->leader->request.position;

	if (position < cgroups->nr && *cgroups->at[position] && !evsel->request.on_all_cpus)
		replace_string(&evsel->request.cgroup, xstrdup(cgroups->at[position]));
}

static struct error *evlist__learn_ids(struct evlist *evlist, struct evsel *evsel)
{
	vec__for_each(each, &evsel->fds) {
		struct event_id *id;

		if (ioctl(each->fd, PERF_EVENT_IOC_ID, &each->id))
			return error__from_errno(errno, "cannot get the id of the event %s", evsel->name);
		id = evlist__add_id(evlist, evsel, each->id);
		id->cpu = each->cpu;
		id->tid = each->tid;
	}
	return NULL;
}

static bool evlist__break_weak_group(struct evlist *evlist, struct evsel *evsel, int errnum, struct log *log)
{
	if (evsel__is_leader(evsel) || !evsel->leader->request.is_weak ||
	    (errnum != EINVAL && errnum != ENOSPC))
		return false;
	log__debug(log, "%s and the events after it leave their weak group", evsel->name);
	evlist__ungroup_from(evlist, evsel);
	return true;
}

/* Leaves it to the caller to tell what the fallback has given up. */
static struct error *evlist__open_event(struct evlist *evlist, struct evsel *evsel,
					const struct event_scope *scope, struct fallback *fallback,
					struct log *log)
{
	struct event_fd culprit = {};
	int cgroup_fd __close = -1;
	int errnum;

	fallback__init(fallback, evsel, scope);
	file__raise_descriptor_limit();
	evsel__choose_cpus(evsel, scope, log);
	evsel__choose_cgroup(evsel, &scope->cgroups);
	if (evsel->request.cgroup)
		TRY(cgroup__open(evsel->request.cgroup, &cgroup_fd));
	while ((errnum = evsel__try_open(evsel, scope, cgroup_fd, &culprit))) {
		struct error *err;

		evsel__close(evsel);
		log__debug(log, "the kernel refuses %s: %s", evsel->name, strerror(errnum));
		if (fallback__step_down(fallback, errnum))
			continue;
		if (evlist__break_weak_group(evlist, evsel, errnum, log)) {
			fallback__restore_hardware(fallback);
			continue;
		}
		err = fallback__explain_refusal(fallback, &culprit, errnum);
		evsel->attr = fallback->wanted;
		return err;
	}
	fallback__rename(fallback);
	log__debug(log, "opened %s with %zu descriptors", evsel->name, evsel->fds.nr);
	TRY(evsel__install_filter(evsel));
	return evlist__learn_ids(evlist, evsel);
}

struct error *evlist__open_one(struct evlist *evlist, struct evsel *evsel, const struct event_scope *scope,
			       struct log *log)
{
	struct fallback fallback;

	TRY(evlist__open_event(evlist, evsel, scope, &fallback, log));
	fallback__tell(&fallback, log);
	return NULL;
}

struct error *evlist__check_cgroups(const struct evlist *evlist, const struct event_scope *scope)
{
	size_t nr_events = 0;

	evlist__for_each(evsel, evlist) {
		if (!evsel->request.on_all_cpus)
			nr_events = max(nr_events, evsel->request.position + 1);
	}
	if (scope->cgroups.nr <= max(nr_events, 1))
		return NULL;
	return error__hint(error__usage("-G names %zu cgroups for %zu event%s", scope->cgroups.nr, nr_events,
					text__plural(nr_events)),
			   "Name the event once for each cgroup, as in: -e cycles,cycles -G one,two");
}

/*
 * PEBS and IBS put the pc of the event among the registers of the interrupt, which comes later. Arm's PMUs
 * have neither.
 */
static bool evsel__dumps_late_stacks(const struct evsel *evsel)
{
	const char *pmu = evsel->request.pmu ?: "";
	bool is_precise = evsel->request.is_of_core && evsel->attr.precise_ip &&
			  !evsel->request.replaces_cycles && text__starts_with(pmu, "cpu");

	return evsel->attr.sample_period && evsel__has_user_stack(evsel) &&
	       (is_precise || text__starts_with(pmu, "ibs_"));
}

/*
 * Tells, once for all events, what would otherwise be told for each kind of core and each member of a group.
 */
static void evlist__tell_shortcomings(const struct evlist *evlist, struct log *log)
{
	const struct evsel *clock = NULL, *late = NULL;

	evlist__for_each(evsel, evlist) {
		if (!clock && evsel->request.replaces_cycles)
			clock = evsel;
		if (!late && evsel__dumps_late_stacks(evsel))
			late = evsel;
	}
	if (clock)
		log__warning(log, "this machine cannot sample CPU cycles: using %s instead",
			     clock->attr.config == PERF_COUNT_SW_CPU_CLOCK ? "cpu-clock" : "task-clock");
	if (late)
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"%s is precise, so its pc is older than the stack dump, and some stacks will break",
					late->name),
				"Leave out the modifiers p and P, or use --call-graph fp."));
}

struct error *evlist__open(struct evlist *evlist, const struct event_scope *scope, struct log *log)
{
	VEC(struct fallback) fallbacks __cleanup(vec__exit) = {};
	kernel_feature_set told = 0;
	bool has_any = false;

	TRY(evlist__check_cgroups(evlist, scope));
	evlist__for_each(evsel, evlist) {
		TRY(evlist__open_event(evlist, evsel, scope, vec__add(&fallbacks), log));
		has_any |= evsel->fds.nr && !evsel->request.on_all_cpus;
	}
	if (!has_any && evlist__nr(evlist))
		return error__hint(error__new("none of the events exists on the chosen CPUs"),
				   "A PMU lists its CPUs in %s/bus/event_source/devices/PMU/cpus or cpumask.",
				   sysfs__root());

	/* Only now is it sure that the run will go ahead with these substitutes. */
	evlist__tell_shortcomings(evlist, log);
	vec__for_each(fallback, &fallbacks) {
		fallback->dropped &= ~told;
		told |= fallback->dropped;
		fallback__tell(fallback, log);
	}
	return NULL;
}

void event_scope__check_new_cpus(const struct event_scope *scope, struct log *log)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {}, missed __cleanup(cpu_map__exit) = {};
	struct outbuf list __outbuf = {};

	if (cpu_map__has(&scope->cpus, CPU_ANY) || error__discard(sysfs__online_cpus(&online)))
		return;
	cpu_map__for_each(cpu, &online) {
		if (!cpu_map__has(&scope->cpus, *cpu))
			cpu_map__add(&missed, *cpu);
	}
	cpu_map__print(&missed, &list);
	if (list.len)
		log__warning(log, "CPU%s %s came online after the start, and what ran there is missing",
			     text__plural(cpu_map__nr(&missed)), outbuf__str(&list));
}

void evsel__set_enabled(const struct evsel *evsel, bool enabled)
{
	vec__for_each(each, &evsel->fds)
		ioctl(each->fd, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static void evlist__set_some_enabled(const struct evlist *evlist, bool switches, bool enabled)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__is_leader(evsel) && (!evsel__is_dummy(evsel) || !evsel->attr.task) &&
		    text__starts_with(evsel->name, "sched:sched_switch") == switches)
			evsel__set_enabled(evsel, enabled);
	}
}

/*
 * Each event takes a call for each CPU, and tasks run on meanwhile. Context switches tell which task every
 * other event belongs to, so they are the first to start and the last to stop.
 */
void evlist__set_enabled(const struct evlist *evlist, bool enabled)
{
	evlist__set_some_enabled(evlist, enabled, enabled);
	evlist__set_some_enabled(evlist, !enabled, enabled);
}
