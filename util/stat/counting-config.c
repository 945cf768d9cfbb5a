// SPDX-License-Identifier: GPL-2.0
/* The options of counting, and the events that they imply. */
#include "util/stat/counting.h"

#include "lib/text.h"
#include "util/event/cgroup.h"
#include "util/event/evlist-spread.h"
#include "util/event/filter.h"
#include "util/event/leaders.h"
#include "util/event/names.h"
#include "util/event/parse.h"

#define DEFAULT_TASK_EVENTS "context-switches,cpu-migrations,page-faults,task-clock"
#define DEFAULT_CPU_EVENTS "context-switches,cpu-clock,cpu-migrations,page-faults"
#define DEFAULT_HARDWARE_EVENTS "branch-misses,branches,cpu-cycles,instructions"

static const char *const detailed_events[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

#define OPTION_STRUCT struct counting_config
const struct option counting_options[] = {
	OPT_CALLBACK('e', "event", evlist, "events", "the events to count; see 'perf list'", option__events),
	OPT_CALLBACK(0, "pfm-events", evlist, "events", "the same", option__events),
	OPT_CALLBACK(0, "filter", evlist, "condition", "let the kernel filter the tracepoints of the last -e",
		     option__filter),
	OPT_COUNT('d', "detailed", detail, "count cache events too; up to three times for more"),
	OPT_BOOL('n', "null", no_events, "count nothing, and only take the time"),
	OPT_BOOL(0, "all-user", all_user, "count in user space only"),
	OPT_BOOL(0, "all-kernel", all_kernel, "count in the kernel only"),
	OPT_INCLUDE(target, struct target, target_options),
	OPT_CALLBACK_FLAG('i', "no-inherit", inherit, "leave out threads and processes that start later",
			  option__no_inherit),
	OPT_STRING(0, "for-each-cgroup", each_cgroup, "names",
		   "count every event in each of these cgroups; takes patterns too"),
	OPT_STRING(0, "cputype", only_pmu, "type", "count only on this kind of core, such as atom"),
	OPT_STRING(0, "pmu-filter", only_pmu, "pmu", "of several like PMUs, count only on this one"),
	OPT_BOOL(0, "metric-no-group", grouping.no_groups, "do not put the events of a metric in a group"),
	OPT_BOOL(0, "metric-no-merge", grouping.no_merging, "do not let metrics share a group"),
	OPT_INT('D', "delay", delay_ms, "ms", "start counting this late, or with -1 when told to"),
	OPT_CONTROL(control),
	OPT_U32(0, "timeout", timeout_ms, "ms", "stop after this long"),
	OPT_U32('I', "interval-print", interval_ms, "ms", "print the counts of each such interval"),
	OPT_U32(0, "interval-count", nr_intervals, "n", "stop after this many intervals"),
	OPT_BOOL('S', "sync", syncs, "flush the file systems before each run"),
	OPT_STRING(0, "pre", before, "command", "run this before each run"),
	OPT_STRING(0, "post", after, "command", "run this after each run"),
	OPT_END(),
};

void counting_config__exit(struct counting_config *config)
{
	evlist__exit(&config->evlist);
	target__exit(&config->target);
}

static struct error *counting_config__add_events(struct counting_config *config, struct log *log)
{
	bool counts_cpus = target__is_system_wide(&config->target) && !config->by_thread;
	struct evlist *evlist = &config->evlist;

	if (config->no_events)
		return evlist__nr(evlist) || config->detail || config->metrics->were_chosen ?
			       error__usage("--null cannot be combined with -e, -d or -M") :
			       NULL;
	config->grouping.counts_cpus = counts_cpus;
	TRY(metrics__add_events(config->metrics, evlist, config->grouping, log));
	if (!evlist__nr(evlist)) {
		TRY(evlist__parse(evlist, counts_cpus ? DEFAULT_CPU_EVENTS : DEFAULT_TASK_EVENTS));
		TRY(evlist__parse(evlist, DEFAULT_HARDWARE_EVENTS));
	}
	for (int level = 0; level < min(config->detail, (int)ARRAY_SIZE(detailed_events)); level++)
		TRY(evlist__parse(evlist, detailed_events[level]));
	return NULL;
}

static struct error *counting_config__spread_events(struct counting_config *config)
{
	string_vec cgroups __cleanup(string_vec__exit) = {};

	if (config->only_pmu)
		TRY(evlist__narrow_to_pmu(&config->evlist, config->only_pmu));
	TRY(evlist__add_required_leaders(
		&config->evlist, (struct leader_options){ .keeps_apart = config->target.cgroups.nr > 1 }));
	if (config->each_cgroup) {
		TRY(error__prefix(cgroups__match(config->each_cgroup, &cgroups), "--for-each-cgroup"));
		evlist__repeat_for_cgroups(&config->evlist, &cgroups);
	}
	return NULL;
}

static void counting_config__set_up(const struct counting_config *config, struct evsel *evsel)
{
	const struct target *target = &config->target;
	bool follows_tasks =
		!evsel->leader->request.is_uncore && (!target__is_system_wide(target) || config->by_thread);
	struct perf_event_attr *attr = &evsel->attr;

	attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr->sample_type =
		PERF_SAMPLE_IDENTIFIER; /* readers of a recording want a way to tell events apart */
	attr->inherit = follows_tasks &&
			tristate__or(evsel->request.inherit, tristate__or(config->inherit, !target->tids.nr));
	attr->disabled = evsel__is_leader(evsel);
	attr->enable_on_exec =
		attr->disabled && follows_tasks && target__is_command(target) && !config->delay_ms;
	if ((config->all_user || config->all_kernel) && !evsel->request.has_levels) {
		attr->exclude_kernel = config->all_user;
		attr->exclude_user = config->all_kernel;
		evsel->request.has_levels = true;
	}
	if (evsel__is_clock(evsel) && !evsel->request.pmu) {
		evsel->unit = xstrdup("msec");
		evsel->scale = 1.0 / NSEC_PER_MSEC;
	} else if (attr->type == EVENT_TYPE_TOOL) {
		evsel->unit = xstrdup("ns");
	}
}

struct error *counting_config__complete(struct counting_config *config, struct log *log)
{
	if (config->nr_intervals && !config->interval_ms)
		return error__usage("--interval-count needs -I");
	if (config->delay_ms < -1)
		return error__usage("-D takes milliseconds, or -1");
	if (config->each_cgroup &&
	    (config->target.cgroups.nr || target__has_tasks(&config->target) || config->by_thread))
		return error__usage("--for-each-cgroup excludes -G, -p, -t, -u and --per-thread");
	if (config->all_user && config->all_kernel)
		return error__usage("--all-user and --all-kernel exclude each other");
	config->target.all_cpus |= config->each_cgroup && !config->target.cpus;
	target__apply_defaults(&config->target, config->command[0], log);
	if (config->by_thread && (target__is_command(&config->target) || config->target.cgroups.nr))
		return error__usage("--per-thread needs running tasks (-p, -t, -u or -a), and no cgroup");
	TRY(counting_config__add_events(config, log));
	TRY(counting_config__spread_events(config));
	evlist__for_each(evsel, &config->evlist)
		counting_config__set_up(config, evsel);
	return NULL;
}
