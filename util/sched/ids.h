/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of numbers from the command line: pids, priorities and the like. */
#pragma once

#include "lib/options.h"

struct id_range {
	s64 first, last;
};

typedef VEC(struct id_range) id_set;

/* For OPT_CALLBACK(): adds a list such as "0,120-129" to an id_set. */
option_parser option__id_set;

static inline bool id_set__has(const id_set *set, s64 id)
{
	vec__for_each(range, set) {
		if (id >= range->first && id <= range->last)
			return true;
	}
	return false;
}

/* As a filter, an empty set lets everything through. */
static inline bool id_set__admits(const id_set *set, s64 id)
{
	return !set->nr || id_set__has(set, id);
}
