// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stat/figures.h"

#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/event/names.h"

/* Either clock will do. */
#define CPU_TIME "task-clock"

static const struct figure figures[] = {
	{ CPU_TIME, NULL, 1, 2, "CPUs  CPUs_utilized" },
	{ "context-switches", CPU_TIME, 1e9, 1, "cs/sec  cs_per_second" },
	{ "cpu-migrations", CPU_TIME, 1e9, 1, "migrations/sec  migrations_per_second" },
	{ "page-faults", CPU_TIME, 1e9, 1, "faults/sec  page_faults_per_second" },
	{ "cycles", CPU_TIME, 1, 2, "GHz  cycles_frequency" },
	{ "branches", CPU_TIME, 1e3, 1, "M/sec  branch_frequency" },
	{ "instructions", "cycles", 1, 2, "instructions  insn_per_cycle" },
	{ "stalled-cycles-frontend", "cycles", 1, 2, "frontend_cycles_idle" },
	{ "stalled-cycles-backend", "cycles", 1, 2, "backend_cycles_idle" },
	{ "branch-misses", "branches", 100, 2, "%  branch_miss_rate" },
	{ "cache-misses", "cache-references", 100, 2, "%  cache_miss_rate" },
	{ "L1-dcache-load-misses", "L1-dcache-loads", 100, 2, "%  l1d_miss_rate" },
	{ "L1-icache-load-misses", "L1-icache-loads", 100, 2, "%  l1i_miss_rate" },
	{ "LLC-load-misses", "LLC-loads", 100, 2, "%  llc_miss_rate" },
	{ "dTLB-load-misses", "dTLB-loads", 100, 2, "%  dtlb_miss_rate" },
	{ "iTLB-load-misses", "iTLB-loads", 100, 2, "%  itlb_miss_rate" },
	{ "L1-dcache-prefetch-misses", "L1-dcache-prefetches", 100, 2, "%  l1_prefetch_miss_rate" },
};

/* A PMU's own encoding of a generic event can be told only by its name. */
static bool evsel__is_generic(const struct evsel *evsel, const char *name)
{
	struct perf_event_attr wanted, attr = evsel->attr;

	attr__from_name(&wanted, name);
	if (evsel__pmu_prefix(evsel)) {
		char *own_name __free = evsel__name_without_pmu(evsel);

		own_name[strcspn(own_name, ":/")] = 0;
		if (!attr__from_name(&attr, own_name))
			return false;
	} else if (evsel__is_clock(evsel)) {
		return text__equals(name, CPU_TIME);
	}
	return attr.type == wanted.type && attr__plain_config(&attr) == wanted.config;
}

/* Whether the two watch the same things. A clock runs at every level, on every kind of core. */
static bool can_divide(const struct tally_event *event, const struct tally_event *by, bool is_clock)
{
	const struct evsel *a = event->evsel, *b = by->evsel;

	if (!text__equals(a->request.cgroup ?: "", b->request.cgroup ?: "") ||
	    event->is_of_one_pmu != by->is_of_one_pmu)
		return false;
	return is_clock || (a->attr.exclude_user == b->attr.exclude_user &&
			    a->attr.exclude_kernel == b->attr.exclude_kernel &&
			    a->attr.exclude_host == b->attr.exclude_host &&
			    (!event->is_of_one_pmu || !strncmp(a->name, b->name, evsel__pmu_prefix(a) + 1)));
}

/* One in the same group is best, since that ran at the same times. */
static const struct tally_event *find_divisor(const struct stat_tally *tally, const struct tally_event *event,
					      const char *name)
{
	const struct tally_event *found = NULL;

	vec__for_each(other, &tally->events) {
		if ((!found || (*other)->evsel->leader == event->evsel->leader) &&
		    evsel__is_generic((*other)->evsel, name) &&
		    can_divide(event, *other, text__equals(name, CPU_TIME)))
			found = *other;
	}
	return found;
}

struct formula stat_tally__formula(const struct stat_tally *tally, const struct tally_event *event)
{
	array__for_each(figure, figures) {
		const struct tally_event *divisor;

		if (!evsel__is_generic(event->evsel, figure->event))
			continue;

		/* The clock would include time on the other kinds of core, which the event's own time does
		 * not. */
		if (!figure->divisor || (event->is_of_one_pmu && text__equals(figure->divisor, CPU_TIME)))
			return (struct formula){ figure };
		divisor = find_divisor(tally, event, figure->divisor);
		return (struct formula){ divisor ? figure : NULL, divisor };
	}
	return (struct formula){};
}

bool formula__apply(const struct formula *formula, const struct stat_tally *tally, const struct stat_row *row,
		    double *value)
{
	double divisor;

	if (!formula->figure || !row->running)
		return false;
	if (formula->divisor) {
		const struct stat_row *other = intmap__find(&formula->divisor->rows, row->place);

		divisor = other ? other->values.sum : 0;
	} else if (formula->figure->divisor) {
		divisor = (double)(tally->config->scales ? row->enabled : row->running);
	} else {
		divisor = stat_tally__durations(tally).sum;
	}
	if (divisor > 0)
		*value = formula->figure->factor * row->values.sum / divisor;
	return divisor > 0;
}
