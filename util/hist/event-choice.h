/* SPDX-License-Identifier: GPL-2.0 */
/* How -e names one of a recording's events. */
#pragma once

#include "util/hist/merge.h"

/*
 * Takes the whole name, or else the name less its modifiers, or else whole words of it. If that event is
 * merged with others, *chosen is the one that has their tally.
 */
struct error *evlist__choose(const struct evlist *evlist, const struct merge *merge, const char *name,
			     const struct evsel **chosen) __must_check;
