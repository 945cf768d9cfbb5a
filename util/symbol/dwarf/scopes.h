/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of one unit, and the calls that were inlined into them. The unit is first walked for its
 * functions alone, and the inside of a function only when an address falls in it.
 */
#pragma once

#include "util/symbol/dwarf/unit.h"
#include "util/symbol/span-map.h"

struct source_chain;

/* A function, or one inlined call. */
struct scope {
	struct scope *caller; /* NULL for the function that holds the code */
	u64 die;
	u32 die_depth;
	u32 call_file, call_line;

	/* Where the user of the index keeps its results; NULL at first. */
	const char *name;
	const struct source_chain *chain;
};

struct scope_index {
	const struct unit *unit;
	struct span_map function_map; /* to offsets of entries */
	struct span_map thorough_map; /* the same with nested functions, for addresses that the first lacks */
	struct intmap functions;      /* those that were hit, by the same offsets */
	bool has_skipped;	      /* there may be nested functions, and their map is yet to be made */
};

void scope_index__init(struct scope_index *index, const struct unit *unit);
void scope_index__exit(struct scope_index *index);

/* The innermost scope, or NULL. */
struct scope *scope_index__find(struct scope_index *index, u64 address);

/* The linkage name if there is one, else the plain name, else NULL; as the file spells it. */
const char *scope_index__name(const struct scope_index *index, const struct scope *scope);
