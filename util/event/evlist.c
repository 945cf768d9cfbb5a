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
	intmap__for_each(entry, &evlist->ids)
		free(entry->value);
	intmap__exit(&evlist->ids);
	vec__for_each(evsel, &evlist->evsels)
		evsel__delete(*evsel);
	vec__exit(&evlist->evsels);
}
