// SPDX-License-Identifier: GPL-2.0
#include "util/event/leaders.h"

#include "lib/text.h"
#include "util/event/parse.h"
#include "util/event/pmu.h"

/*
 * The rules of intel_pmu_hw_config() in the kernel's arch/x86/events/intel/core.c. Codes are a unit mask and
 * an event number. A rule holds on the PMUs that publish its leader.
 */
static const struct leader_rule {
	const char *leader;
	u16 leader_code;
	u16 member_code, member_mask;
	bool is_for_data_source; /* it holds only for samples that have one */
	bool members_only_count;
} leader_rules[] = {
	{ "slots", 0x0400, 0x8000, 0xf8ff, .members_only_count = true },
	{ "mem-loads-aux", 0x8203, 0x01cd, 0xffff, .is_for_data_source = true },
};

typedef VEC(struct evsel *) evsel_vec;

static bool evsel__has_code(const struct evsel *evsel, u16 code, u16 mask)
{
	return evsel->request.is_of_core && evsel->attr.type >= PERF_TYPE_RAW &&
	       (evsel->attr.config & mask) == code;
}

static bool leader_rule__is_leader(const struct leader_rule *rule, const struct evsel *evsel)
{
	return evsel__has_code(evsel, rule->leader_code, UINT16_MAX);
}

static bool leader_rule__binds(const struct leader_rule *rule, const struct evsel *evsel)
{
	struct pmus pmus __cleanup(pmus__exit) = {};
	struct pmu_alias alias __cleanup(pmu_alias__exit) = {};
	const struct pmu *pmu;

	if (!evsel__has_code(evsel, rule->member_code, rule->member_mask))
		return false;
	pmu = pmus__find(pmus__load(&pmus), evsel->request.pmu);
	return pmu && pmu__find_alias(pmu, rule->leader, &alias);
}

/* The members count at their leader's levels and on its CPUs, so all of that must agree. */
static bool evsel__may_join(const struct evsel *evsel, const evsel_vec *group)
{
	const struct evsel *first = group->at[0];
	struct perf_event_attr attr = evsel->attr;

	vec__for_each(member, group) {
		if ((*member)->attr.config == evsel->attr.config)
			return false;
	}
	attr.config = first->attr.config;
	return !memcmp(&attr, &first->attr, sizeof(attr)) && cpu_map__equals(&evsel->cpus, &first->cpus);
}

/* Adds to a group of one event the later ones that stand alone too, and can share a leader with it. */
static void leader_rule__gather(const struct leader_rule *rule, const struct evlist *evlist,
				const bool *is_taken, evsel_vec *group)
{
	const struct evsel *first = group->at[0];

	if (first->nr_members > 1 ||
	    !(leader_rule__is_leader(rule, first) || leader_rule__binds(rule, first)))
		return;
	evlist__for_each_from(evsel, evlist, first->index + 1) {
		if (!is_taken[evsel->index] && evsel__is_leader(evsel) && evsel->nr_members == 1 &&
		    (leader_rule__is_leader(rule, evsel) || leader_rule__binds(rule, evsel)) &&
		    evsel__may_join(evsel, group))
			vec__push(group, evsel);
	}
}

/* Appends the rule's leader, to count where `member` does. */
static struct error *leader_rule__add_leader(const struct leader_rule *rule, const struct evsel *member,
					     struct evlist *evlist)
{
	struct evlist parsed __cleanup(evlist__exit) = {};
	const struct perf_event_attr *like = &member->attr;
	char *levels __free = xasprintf("%s%s%s", like->exclude_user ? "" : "u",
					like->exclude_kernel ? "" : "k", like->exclude_hv ? "" : "h");
	const char *modifiers = member->request.has_levels ? levels : "";
	char *name __free = text__equals(member->request.pmu, "cpu") ?
				    xasprintf("%s%s%s", rule->leader, *modifiers ? ":" : "", modifiers) :
				    xasprintf("%s/%s/%s", member->request.pmu, rule->leader, modifiers);
	struct evsel *leader;

	TRY(evlist__parse(&parsed, name));
	leader = evsel__clone(evlist__at(&parsed, 0));
	leader->attr.exclude_host = like->exclude_host;
	leader->attr.exclude_guest = like->exclude_guest;
	leader->attr.exclude_idle = like->exclude_idle;
	leader->request.position = member->request.position;
	leader->request.inherit = member->request.inherit;
	leader->request.has_cpus = member->request.has_cpus;
	leader->cpus.cpus.nr = 0;
	cpu_map__add_all(&leader->cpus, &member->cpus);
	evlist__add(evlist, leader);
	return NULL;
}

/* What is said of a group is kept in its leader. */
static void evsel__take_over_group(struct evsel *leader, struct evsel *former)
{
	swap(leader->group_name, former->group_name);
	leader->request.position = former->request.position;
	leader->request.reads_group |= former->request.reads_group;
	leader->request.is_weak |= former->request.is_weak;
	leader->attr.pinned |= former->attr.pinned;
	leader->attr.exclusive |= former->attr.exclusive;
	former->attr.pinned = former->attr.exclusive = 0;
}

/* Appends a copy of the group, which starts with the rule's leader if any of its events needs that. */
static struct error *leader_rule__copy_group(const struct leader_rule *rule, const evsel_vec *group,
					     struct evlist *evlist)
{
	const struct evsel *bound = NULL, *leader = NULL;
	size_t first = evlist__nr(evlist);

	vec__for_each(evsel, group) {
		if (!bound && leader_rule__binds(rule, *evsel))
			bound = *evsel;
		if (!leader && leader_rule__is_leader(rule, *evsel))
			leader = *evsel;
	}
	if (bound && leader)
		evlist__add(evlist, evsel__clone(leader));
	else if (bound)
		TRY(leader_rule__add_leader(rule, bound, evlist));
	if (bound)
		evlist__at(evlist, first)->request.only_counts = true;

	vec__for_each(evsel, group) {
		struct evsel *copy;

		if (bound && *evsel == leader)
			continue;
		copy = evsel__clone(*evsel);
		copy->request.only_counts |= rule->members_only_count && leader_rule__binds(rule, copy);
		if (bound && evsel == group->at)
			evsel__take_over_group(evlist__at(evlist, first), copy);
		evlist__add(evlist, copy);
	}
	evlist__group(evlist, first, evlist__nr(evlist) - first);
	return NULL;
}

static struct error *leader_rule__apply(const struct leader_rule *rule, struct evlist *evlist,
					bool keeps_apart)
{
	struct evlist old __cleanup(evlist__exit) = evlist__take_events(evlist);
	bool *is_taken __free = xcalloc(evlist__nr(&old), sizeof(*is_taken));

	evlist__for_each(evsel, &old) {
		evsel_vec group __cleanup(vec__exit) = {};

		if (is_taken[evsel->index])
			continue;
		for (size_t i = 0; i < evsel->nr_members; i++)
			vec__push(&group, evlist__at(&old, evsel->index + i));
		if (!keeps_apart && rule->members_only_count)
			leader_rule__gather(rule, &old, is_taken, &group);
		vec__for_each(member, &group)
			is_taken[(*member)->index] = true;
		TRY(leader_rule__copy_group(rule, &group, evlist));
	}
	return NULL;
}

static bool leader_rule__binds_any(const struct leader_rule *rule, const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (leader_rule__binds(rule, evsel))
			return true;
	}
	return false;
}

struct error *evlist__add_required_leaders(struct evlist *evlist, struct leader_options options)
{
	array__for_each(rule, leader_rules) {
		if ((options.samples_data_source || !rule->is_for_data_source) &&
		    leader_rule__binds_any(rule, evlist))
			TRY(leader_rule__apply(rule, evlist, options.keeps_apart));
	}
	return NULL;
}
