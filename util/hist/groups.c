// SPDX-License-Identifier: GPL-2.0
#include "util/hist/groups.h"

static bool has_groups(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->nr_members > 1)
			return true;
	}
	return false;
}

u32 evlist__nr_side_by_side(const struct evlist *evlist, u32 first, enum tristate group)
{
	if (group == TRISTATE_ON && !has_groups(evlist))
		return evlist__nr(evlist) - first;
	return group == TRISTATE_OFF ? 1 : max(evlist__at(evlist, first)->nr_members, 1U);
}
