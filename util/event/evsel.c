// SPDX-License-Identifier: GPL-2.0
#include "util/event/evsel.h"

#include <unistd.h>

#include "lib/escape.h"
#include "util/event/names.h"

struct evsel *evsel__new(const void *attr, size_t size)
{
	struct evsel *evsel = xnew(struct evsel);

	memcpy(&evsel->newer, attr, min(size, sizeof(evsel->newer)));
	evsel->name = attr__name(&evsel->attr);
	evsel->leader = evsel;
	evsel->nr_members = 1;
	evsel->scale = 1;
	return evsel;
}

/* The strings that an evsel owns, each of which may be NULL. */
#define EVSEL_STRINGS(evsel)                                                                        \
	{                                                                                           \
		&(evsel)->name, &(evsel)->group_name, &(evsel)->unit, &(evsel)->request.tracepoint, \
			&(evsel)->request.filter, &(evsel)->request.cgroup, &(evsel)->request.pmu,  \
			&(evsel)->request.sum_name, &(evsel)->request.branch_filter                 \
	}

struct evsel *evsel__clone(const struct evsel *evsel)
{
	struct evsel *copy = xmemdup(evsel, sizeof(*evsel));
	char **const strings[] = EVSEL_STRINGS(copy);

	array__for_each(string, strings)
		**string = **string ? xstrdup(**string) : NULL;
	copy->leader = copy;
	copy->nr_members = 1;
	copy->cpus = (struct cpu_map){};
	cpu_map__add_all(&copy->cpus, &evsel->cpus);
	return copy;
}

static void evsel__free_strings(struct evsel *evsel)
{
	char **const strings[] = EVSEL_STRINGS(evsel);

	array__for_each(string, strings)
		free(**string);
}

void evsel__close(struct evsel *evsel)
{
	vec__for_each(each, &evsel->fds)
		close(each->fd);
	evsel->fds.nr = 0;
}

void evsel__delete(struct evsel *evsel)
{
	if (!evsel)
		return;
	evsel__close(evsel);
	vec__exit(&evsel->fds);
	evsel__free_strings(evsel);
	vec__exit(&evsel->ids);
	cpu_map__exit(&evsel->cpus);
	free(evsel);
}

void evsel__set_name(struct evsel *evsel, const char *name)
{
	replace_string(&evsel->name, escape__dup(name));
}

u32 evsel__attr_size(const struct evsel *evsel)
{
	return evsel->newer.config3 || evsel->newer.config4 ? ATTR_SIZE_7_3 : ATTR_SIZE_6_1;
}
