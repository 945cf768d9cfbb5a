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
	free(evsel->request.tracepoint);
	free(evsel->request.filter);
	free(evsel->request.cgroup);
	free(evsel->name);
	free(evsel->group_name);
	free(evsel->unit);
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
