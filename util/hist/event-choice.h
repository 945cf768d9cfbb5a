/* SPDX-License-Identifier: GPL-2.0 */
/* How -e names one of a recording's events. */
#pragma once

#include "util/hist/merge.h"

/*
 * Takes the whole name, or else the name less its modifiers, or else whole words of it. If that event is
 * merged with others, *chosen is the one that they count for.
 */
struct error *evlist__choose(const struct evlist *evlist, const struct merge *merge, const char *name,
			     const struct evsel **chosen) __must_check;

/*
 * Whether the name fits just one event, as "cpu_core/cycles/" does where "cycles" fits two. It may be NULL.
 */
bool evlist__singles_out(const struct evlist *evlist, const char *name);
