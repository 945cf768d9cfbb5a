// SPDX-License-Identifier: GPL-2.0
#include "util/event/hybrid.h"

#include "lib/escape.h"
#include "lib/text.h"
#include "util/event/names.h"

size_t evsel__pmu_prefix(const struct evsel *evsel)
{
	size_t len = strcspn(evsel->name, "/:");
	const char *inside = evsel->name + len + 1;
	char *prefix __free = NULL;
	size_t event_len;

	if (evsel->name[len] != '/' || !strchr(inside, '/'))
		return 0;

	/* Neither cpu/event=1/, whose number means something else on each PMU, nor cycles/no-inherit/. */
	event_len = strcspn(inside, ",/=");
	prefix = xstrndup(evsel->name, len);
	return event_len && inside[event_len] != '=' &&
			       !attr__from_name(&(struct perf_event_attr){}, prefix) ?
		       len :
		       0;
}

char *evsel__name_without_pmu(const struct evsel *evsel)
{
	size_t prefix = evsel__pmu_prefix(evsel);
	const char *event = evsel->name + prefix + 1, *terms, *modifiers;

	if (!prefix)
		return xstrdup(evsel->name);
	terms = event + strcspn(event, ",/");
	modifiers = strrchr(event, '/') + 1;
	if (*terms == ',')
		return xasprintf("%.*s/%s", (int)(terms - event), event, terms + 1);
	return xasprintf("%.*s%s%s", (int)(terms - event), event, *modifiers && *modifiers != ':' ? ":" : "",
			 modifiers);
}

static bool evsel__differs_by_pmu_at_most(const struct evsel *evsel, const struct evsel *other)
{
	const char *event = strchr(other->name, '/');

	return event && text__equals(event, strchr(evsel->name, '/')) && evsel__pmu_prefix(other);
}

/* Where an event was asked for twice, the second on one PMU goes with the second on another. */
struct evsel *evlist__first_sibling(const struct evlist *evlist, const struct evsel *evsel)
{
	const struct evsel *first = evlist__at(evlist, 0);
	size_t nr_namesakes = 0;

	if (!evsel__pmu_prefix(evsel))
		return evlist__at(evlist, evsel->index);
	while (!evsel__differs_by_pmu_at_most(evsel, first))
		first = evlist__at(evlist, first->index + 1);
	for (size_t i = 0; i < evsel->index; i++)
		nr_namesakes += text__equals(evlist__at(evlist, i)->name, evsel->name);
	for (size_t i = first->index; i < evsel->index; i++) {
		if (text__equals(evlist__at(evlist, i)->name, first->name) && !nr_namesakes--)
			return evlist__at(evlist, i);
	}
	return evlist__at(evlist, evsel->index);
}

static const char *evsel__confining_pmu(const struct evsel *evsel)
{
	return evsel->request.has_cpus && !evsel->request.is_unsplit ? evsel->request.pmu : NULL;
}

/* A group can only run where all of its members can. */
static void evlist__close_group(struct evlist *evlist, size_t first, const char *name)
{
	struct cpu_map common __cleanup(cpu_map__exit) = {};
	bool has_cpus = false;

	evlist__group(evlist, first, evlist__nr(evlist) - first);
	evlist__at(evlist, first)->group_name = name ? escape__dup(name) : NULL;
	evlist__for_each_from(member, evlist, first) {
		if (member->request.has_cpus)
			(has_cpus ? cpu_map__intersect : cpu_map__add_all)(&common, &member->cpus);
		has_cpus |= member->request.has_cpus;
	}
	evlist__for_each_from(member, evlist, first) {
		member->request.has_cpus = has_cpus;
		member->cpus.cpus.nr = 0;
		cpu_map__add_all(&member->cpus, &common);

		/* The kernel takes these two from a leader alone. */
		member->attr.pinned &= evsel__is_leader(member);
		member->attr.exclusive &= evsel__is_leader(member);
	}
}

void evlist__group_by_pmu(struct evlist *evlist, size_t first, const char *name)
{
	string_vec pmus __cleanup(string_vec__exit) = {};
	struct evlist written __cleanup(evlist__exit) = {};

	evlist__for_each_from(evsel, evlist, first) {
		const char *pmu = evsel__confining_pmu(evsel);

		if (pmu && !string_vec__has(&pmus, pmu))
			vec__push(&pmus, xstrdup(pmu));
		evlist__add(&written, evsel__clone(evsel));
	}
	if (pmus.nr < 2) {
		evlist__close_group(evlist, first, name);
		return;
	}
	evlist__truncate(evlist, first);
	vec__for_each(pmu, &pmus) {
		size_t leader = evlist__nr(evlist);

		evlist__for_each(evsel, &written) {
			if (text__equals(evsel__confining_pmu(evsel) ?: *pmu, *pmu))
				evlist__add(evlist, evsel__clone(evsel));
		}
		evlist__close_group(evlist, leader, name);
	}
}
