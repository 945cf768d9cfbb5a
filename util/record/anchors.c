// SPDX-License-Identifier: GPL-2.0
#include "util/record/anchors.h"

#include "util/event/parse.h"

#define ANCHOR_EVENT "dummy:u"

static bool evlist__counts_children(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->attr.inherit && evsel->attr.inherit_stat)
			return true;
	}
	return false;
}

struct error *anchors__open(struct evlist *anchors, const struct capture *capture)
{
	struct evsel *anchor;

	if (!evlist__counts_children(capture->evlist))
		return NULL;
	TRY(evlist__parse(anchors, ANCHOR_EVENT));
	anchor = evlist__at(anchors, 0);
	anchor->attr.disabled = 1;
	anchor->request.on_all_cpus = true;
	cpu_map__add(&anchor->cpus, CPU_ANY);
	return evlist__open_one(anchors, anchor, &capture->scope, NULL);
}
