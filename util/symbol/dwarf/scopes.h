/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of one unit, and the calls that were inlined into them. The unit is first walked for its
 * functions alone, and the inside of a function only when an address falls in it. One thread at a time uses
 * an index.
 */
#pragma once

#include "util/symbol/dwarf/line-header.h"
#include "util/symbol/dwarf/ranges.h"

/* A function, or one inlined call. A large program has millions, so they are kept small. */
struct scope {
	struct code_ranges ranges;
	union {
		u64 die;
		const char *name; /* once `is_named` */
	};
	u32 call_file, call_line;
	u32 declared_line;	     /* once `is_named`, of an inlined function that has no linkage name */
	u32 distance_to_caller : 31; /* in the function's array of scopes; 0 for the function itself */
	u32 is_named : 1;
} __attribute__((packed, aligned(4)));

/* NULL for the function that holds the code. */
static inline struct scope *scope__caller(struct scope *scope)
{
	return scope->distance_to_caller ? scope - scope->distance_to_caller : NULL;
}

struct scope_index {
	const struct unit *unit;
	struct line_header *files;
	struct arena arena;
	struct span_map function_map; /* to offsets of entries */
	struct span_map thorough_map; /* the same with nested functions, for addresses that the first lacks */
	struct intmap functions;      /* those that were read, by the same offsets */
	bool has_skipped;	      /* there may be nested functions, and their map is yet to be made */
};

void scope_index__init(struct scope_index *index, const struct unit *unit, struct line_header *files);
void scope_index__exit(struct scope_index *index);

/*
 * Reads now all that any lookup could need, so that the unit's bytes can be freed. Only the addresses for
 * which `owners` has the value `owner` may be looked up from then on.
 */
void scope_index__read_all(struct scope_index *index, const struct span_map *owners, u64 owner);

/* The innermost scope, or NULL. */
struct scope *scope_index__find(struct scope_index *index, u64 address);

/*
 * The linkage name if there is one, else the plain name, else NULL; as the file spells it. gcc calls every
 * inlined lambda "operator()", so the place of its declaration is added: "operator()@app.cc:12:9".
 */
const char *scope_index__name(struct scope_index *index, struct scope *scope);
