// SPDX-License-Identifier: GPL-2.0
#include "util/event/evlist.h"

void evlist__add(struct evlist *evlist, struct evsel *evsel)
{
	evsel->index = evlist->evsels.nr;
	vec__push(&evlist->evsels, evsel);
}

struct event_id *evlist__add_id(struct evlist *evlist, struct evsel *evsel, u64 id)
{
	struct event_id *entry = evlist__find_id(evlist, id);

	if (!entry) {
		entry = xnew(struct event_id);
		*entry = (struct event_id){ .evsel = evsel, .ring = -1, .cpu = CPU_ANY, .tid = -1 };
		intmap__set(&evlist->ids, id, entry);
		vec__push(&evsel->ids, id);
	}
	return entry;
}

void evlist__group(struct evlist *evlist, size_t first, size_t nr_members)
{
	struct evsel *leader = evlist__at(evlist, first);

	for (size_t i = 0; i < nr_members; i++) {
		evlist__at(evlist, first + i)->leader = leader;
		evlist__at(evlist, first + i)->nr_members = i ? 1 : nr_members;
	}
}

void evlist__ungroup_from(struct evlist *evlist, struct evsel *evsel)
{
	struct evsel *leader = evsel->leader;
	size_t end = leader->index + leader->nr_members;

	leader->nr_members = max(evsel->index - leader->index, 1);
	for (size_t i = evsel->index; i < end; i++) {
		struct evsel *member = evlist__at(evlist, i);

		member->leader = member;
		member->attr.disabled = leader->attr.disabled;
		member->attr.enable_on_exec = leader->attr.enable_on_exec;
	}
}

struct evlist evlist__take_events(struct evlist *evlist)
{
	struct evlist old = *evlist;

	*evlist =
		(struct evlist){ .nr_written = old.nr_written, .tracefs = old.tracefs, .probes = old.probes };
	return old;
}

void evlist__truncate(struct evlist *evlist, size_t first)
{
	while (evlist->evsels.nr > first)
		evsel__delete(evlist->evsels.at[--evlist->evsels.nr]);
}

u64 evlist__sample_fields(const struct evlist *evlist)
{
	u64 fields = 0;

	evlist__for_each(evsel, evlist)
		fields |= evsel->attr.sample_type;
	return fields;
}

bool evlist__watches_kernel(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!evsel->attr.exclude_kernel)
			return true;
	}
	return false;
}

void evlist__exit(struct evlist *evlist)
{
	intmap__delete_items(&evlist->ids, NULL);
	evlist__truncate(evlist, 0);
	vec__exit(&evlist->evsels);
}
