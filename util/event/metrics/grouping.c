// SPDX-License-Identifier: GPL-2.0
/*
 * Adds the events of metrics to a list. A ratio is exact only if its events were on the counters at the same
 * times, so those of one metric and one kind of core form a group. Metrics share a group as long as it fits
 * the counters, and the groups take turns. A metric with more events than there are counters is divided.
 */
#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/event/metrics/metrics.h"
#include "util/event/names.h"
#include "util/event/parse.h"
#include "util/event/system.h"

#define MAX_COUNTERS 16

struct wanted_event {
	const char *name; /* as the formula has it */
	const char *text; /* to parse */
	u32 nr_counters;  /* that can count it; 0 if it needs none of those that are shared */
};

struct event_group {
	const struct pmu *core;
	bool is_generic, is_of_core;
	VEC(struct wanted_event) events;
};

/* Parsing an event reads sysfs, and a vendor's metrics name the same events thousands of times. */
struct described_event {
	struct wanted_event event;
	const struct pmu *core;
	bool exists, is_of_core;
};

struct grouper {
	const struct metric_library *library;
	struct metric_grouping grouping;
	VEC(struct event_group) groups;
	string_vec texts;
	VEC(struct described_event) described;
};

static void event_group__exit(struct event_group *group)
{
	vec__exit(&group->events);
}

static void grouper__exit(struct grouper *grouper)
{
	vec__for_each(group, &grouper->groups)
		event_group__exit(group);
	vec__exit(&grouper->groups);
	string_vec__exit(&grouper->texts);
	vec__exit(&grouper->described);
}

/*
 * Sysfs does not say. Intel's cores have 4 for each thread, and 8 since they have `slots`; its efficient
 * cores, AMD's and Arm's have 6. Only Intel has a counter of its own for the cycles of the watchdog.
 */
static u32 count_counters(const struct metric_library *library, const struct pmu *core)
{
	struct pmu_alias slots __cleanup(pmu_alias__exit) = {};

	if (!core)
		return 1;
	if (pmu__find_alias(core, "slots", &slots))
		return 8;
	if (text__equals(core->name, "cpu_atom"))
		return 6;
	if (text__starts_with(library->processor, "GenuineIntel"))
		return 4;
	return sysctl__kernel("nmi_watchdog", 0) ? 5 : 6;
}

static bool event_group__has(const struct event_group *group, const char *name)
{
	vec__for_each(event, &group->events) {
		if (!strcasecmp(event->name, name))
			return true;
	}
	return false;
}

/* An event that only some counters can count is limited to the first ones. */
static bool event_group__fits(const struct event_group *group)
{
	u32 nr_within[MAX_COUNTERS + 1] = {}, nr = 0;

	vec__for_each(event, &group->events)
		nr_within[min(event->nr_counters, (u32)MAX_COUNTERS)]++;
	for (u32 limit = 1; limit <= MAX_COUNTERS; limit++) {
		nr += nr_within[limit];
		if (nr > limit)
			return false;
	}
	return true;
}

/* Adds all the events or none. */
static bool event_group__join(struct event_group *group, const struct event_group *more, bool may_grow)
{
	size_t nr_before = group->events.nr;

	if (group->core != more->core || group->is_generic != more->is_generic ||
	    group->is_of_core != more->is_of_core)
		return false;
	vec__for_each(event, &more->events) {
		if (!event_group__has(group, event->name))
			vec__push(&group->events, *event);
	}
	if (group->events.nr == nr_before || (may_grow && event_group__fits(group)))
		return true;
	group->events.nr = nr_before;
	return false;
}

static void grouper__place(struct grouper *grouper, const struct event_group *wanted)
{
	bool merges = !grouper->grouping.no_merging || !wanted->is_of_core;
	struct event_group *fresh;

	for (int may_grow = 0; may_grow <= merges; may_grow++) {
		vec__for_each(group, &grouper->groups) {
			if (event_group__join(group, wanted, may_grow))
				return;
		}
	}
	fresh = vec__add(&grouper->groups);
	*fresh = (struct event_group){ wanted->core, wanted->is_generic, wanted->is_of_core };
	event_group__join(fresh, wanted, true);
}

static void grouper__divide(struct grouper *grouper, const struct event_group *whole)
{
	struct event_group part __cleanup(event_group__exit) = { whole->core, whole->is_generic,
								 whole->is_of_core };

	vec__for_each(event, &whole->events) {
		vec__push(&part.events, *event);
		if (event_group__fits(&part))
			continue;
		part.events.nr--;
		grouper__place(grouper, &part);
		part.events.at[0] = *event;
		part.events.nr = 1;
	}
	if (part.events.nr)
		grouper__place(grouper, &part);
}

/* Intel's `slots` and its shares have the event number 0, and a counter of their own. */
static bool evsel__is_of_slots(const struct evsel *evsel, const struct metric_library *library)
{
	return text__starts_with(library->processor, "GenuineIntel") && evsel->attr.type >= PERF_TYPE_RAW &&
	       !(u8)evsel->attr.config;
}

static struct error *grouper__describe(struct grouper *grouper, const struct metric *metric, const char *name,
				       struct wanted_event *event, bool *is_of_core)
{
	const char *slash = strchr(name, '/'), *start = slash ? slash + 1 : name;
	char *bare __free = xstrndup(start, strcspn(start, ",/:"));
	const struct event_definition *known =
		metric_library__find_event(grouper->library, bare, metric->core);
	u32 nr_counters =
		count_counters(grouper->library, metric->core ?: pmus__core(&grouper->library->pmus));
	struct evlist parsed __cleanup(evlist__exit) = {};
	const struct evsel *first;

	/* The event syntax knows the names of the files, but not those of our tables. */
	if (known && known != vendor_files__find(grouper->library->files, bare, metric->core))
		vec__push(&grouper->texts, xasprintf("%s/%s/", metric->core->name, known->terms));
	else
		vec__push(&grouper->texts,
			  xstrdup(grouper->grouping.counts_cpus && metric->definition->is_generic &&
						  text__equals(name, METRIC_CPU_TIME) ?
					  "cpu-clock" :
					  name));
	*event = (struct wanted_event){ name, vec__last(&grouper->texts) };
	TRY(evlist__parse(&parsed, event->text));

	first = evlist__at(&parsed, 0);
	*is_of_core = first->request.is_of_core && !grouper->grouping.no_groups;
	if (*is_of_core && !(known && known->is_fixed) && !evsel__is_of_slots(first, grouper->library))
		event->nr_counters =
			known && known->nr_counters ? min(known->nr_counters, nr_counters) : nr_counters;
	return NULL;
}

static struct described_event grouper__find_event(struct grouper *grouper, const struct metric *metric,
						  const char *name)
{
	struct described_event fresh = { .core = metric->core };

	vec__for_each(known, &grouper->described) {
		if (known->core == metric->core && text__equals(known->event.name, name))
			return *known;
	}
	fresh.exists =
		!error__discard(grouper__describe(grouper, metric, name, &fresh.event, &fresh.is_of_core));
	vec__push(&grouper->described, fresh);
	return fresh;
}

static bool evlist__counts_for(const struct evlist *evlist, const struct metric *metric, const char *name)
{
	evlist__for_each(evsel, evlist) {
		if (metric__means(metric, name, evsel) && !evsel->request.has_levels)
			return true;
	}
	return false;
}

/* What the user counts already is not counted again. */
static struct error *grouper__add_metric(struct grouper *grouper, const struct metric *metric,
					 const struct evlist *evlist)
{
	struct event_group together __cleanup(event_group__exit) = { metric->core,
								     metric->definition->is_generic, true };
	struct event_group alone __cleanup(event_group__exit) = { .is_generic = together.is_generic };

	vec__for_each(term, &metric->events) {
		const char *name = metric->expression.terms.at[*term].event;
		struct described_event found;

		if (text__equals(name, METRIC_DURATION) || evlist__counts_for(evlist, metric, name))
			continue;
		found = grouper__find_event(grouper, metric, name);
		if (!found.exists)
			return error__new("the metric %s needs the event '%s', which this machine lacks",
					  metric->definition->name, name);
		vec__push(found.is_of_core ? &together.events : &alone.events, found.event);
	}
	grouper__divide(grouper, &together);
	grouper__divide(grouper, &alone);
	return NULL;
}

/* A group is weak, since its counters were only estimated. The kernel then keeps as much of it as fits. */
static struct error *event_group__add_to(const struct event_group *group, struct evlist *evlist)
{
	size_t first = evlist__nr(evlist);

	vec__for_each(event, &group->events) {
		size_t start = evlist__nr(evlist);

		TRY(evlist__parse(evlist, event->text));
		evlist__for_each_from(evsel, evlist, start) {
			evsel->request.is_weak = group->is_of_core;
			evsel->request.has_name |= !group->is_generic;
			if (!group->is_generic)
				evsel__set_name(evsel, event->name);
		}
	}
	if (group->is_of_core && group->events.nr > 1)
		evlist__group_by_pmu(evlist, first, NULL);
	return NULL;
}

struct error *metrics__add_events(const struct metrics *metrics, struct evlist *evlist,
				  struct metric_grouping grouping, struct log *log)
{
	struct grouper grouper __cleanup(grouper__exit) = { &metrics->library, grouping };
	struct error *failure = NULL;
	size_t nr_failed = 0;

	if (!metrics->were_chosen)
		return NULL;
	vec__for_each(metric, &metrics->all) {
		struct error *err = grouper__add_metric(&grouper, metric, evlist);

		nr_failed += !!err;
		failure = error__first(failure, err);
	}
	if (nr_failed == metrics->all.nr)
		return failure;
	if (nr_failed > 1)
		failure = error__prefix(failure, "%zu metrics are left out", nr_failed);
	log__error(log, LOG_LEVEL_WARNING, failure);
	vec__for_each(group, &grouper.groups)
		TRY(event_group__add_to(group, evlist));
	evlist__for_each(evsel, evlist) {
		if (!metrics->library.pmus.nr_cores && attr__is_of_core(&evsel->attr)) {
			log__warning(log,
				     "this machine shows no hardware counters; 'perf stat -M OS' needs none");
			break;
		}
	}
	return NULL;
}
