// SPDX-License-Identifier: GPL-2.0
#include "util/sched/ids.h"

#include "lib/text.h"

static bool id_range__parse(struct id_range *range, const char *text)
{
	/* A leading dash is a sign: deadline tasks have priority -1. */
	const char *dash = strchr(text + 1, '-');
	char *first __free = dash ? xstrndup(text, dash - text) : xstrdup(text);

	return text__to_s64(first, &range->first) && text__to_s64(dash ? dash + 1 : text, &range->last) &&
	       range->first <= range->last;
}

struct error *option__id_set(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec items __cleanup(string_vec__exit) = {};

	text__split(arg, ",", &items);
	if (!items.nr)
		return error__usage("the list is empty");
	vec__for_each(item, &items) {
		if (!id_range__parse(vec__add((id_set *)field), *item))
			return error__usage("'%s' is neither a number nor a range such as 120-129", *item);
	}
	return NULL;
}
