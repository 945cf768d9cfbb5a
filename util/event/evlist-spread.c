// SPDX-License-Identifier: GPL-2.0
#include "util/event/evlist-spread.h"

#include "lib/text.h"
#include "util/event/pmu.h"

static void evlist__copy_group(struct evlist *to, const struct evlist *from, const struct evsel *leader)
{
	size_t first = evlist__nr(to);

	for (size_t i = 0; i < leader->nr_members; i++)
		evlist__add(to, evsel__clone(evlist__at(from, leader->index + i)));
	evlist__group(to, first, leader->nr_members);
}

static bool pmu__is_called(const struct pmu *pmu, const char *name)
{
	return pmu__matches(pmu, name) ||
	       (text__starts_with(pmu->name, "cpu_") && text__equals(pmu->name + strlen("cpu_"), name));
}

static bool evsel__is_on_pmu(const struct evsel *evsel, const char *name)
{
	return evsel->request.pmu && pmu__is_called(&(struct pmu){ .name = evsel->request.pmu }, name);
}

/* Whether any member of the group is on another PMU, and has a twin on the named one. */
static bool evlist__group_gives_way(const struct evlist *evlist, const struct evsel *leader, const char *name)
{
	for (size_t i = 0; i < leader->nr_members; i++) {
		const struct evsel *member = evlist__at(evlist, leader->index + i);

		if (evsel__is_on_pmu(member, name))
			continue;
		evlist__for_each(twin, evlist) {
			if (twin->request.position == member->request.position &&
			    evsel__is_on_pmu(twin, name))
				return true;
		}
	}
	return false;
}

static struct error *check_pmu(const char *name)
{
	struct pmus pmus __cleanup(pmus__exit) = {};
	struct outbuf known __outbuf = {};

	pmus__load(&pmus);
	vec__for_each(pmu, &pmus.all) {
		if (pmu__is_called(pmu, name))
			return NULL;
		outbuf__printf(&known, " %s", pmu->name);
	}
	return error__hint(error__new("this machine has no PMU or kind of core '%s'", name),
			   "Its PMUs are:%s.", outbuf__str(&known));
}

struct error *evlist__narrow_to_pmu(struct evlist *evlist, const char *name)
{
	struct evlist old __cleanup(evlist__exit) = {};

	TRY(check_pmu(name));
	old = evlist__take_events(evlist);
	evlist__for_each(evsel, &old) {
		if (evsel__is_leader(evsel) && !evlist__group_gives_way(&old, evsel, name))
			evlist__copy_group(evlist, &old, evsel);
	}
	return NULL;
}

void evlist__repeat_for_cgroups(struct evlist *evlist, const string_vec *cgroups)
{
	struct evlist old __cleanup(evlist__exit) = evlist__take_events(evlist);

	evlist->nr_written = 0;
	vec__for_each(cgroup, cgroups) {
		size_t first = evlist__nr(evlist);

		evlist__for_each(evsel, &old) {
			if (evsel__is_leader(evsel))
				evlist__copy_group(evlist, &old, evsel);
		}
		evlist__for_each_from(copy, evlist, first) {
			replace_string(&copy->request.cgroup, xstrdup(*cgroup));
			copy->request.position += evlist->nr_written;
		}
		evlist->nr_written += old.nr_written;
	}
}
