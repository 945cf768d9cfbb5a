/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Named address ranges, from any source. A table is filled, then finished, and never changes after
 * that, so threads may share it. Names are borrowed, and the choice among aliases is left until
 * someone asks: few symbols are ever looked up. A zeroed table is empty.
 */
#pragma once

#include "util/symbol/span-map.h"

/* Of two aliases, the one whose flags make the greater number is preferred. */
enum symbol_flag {
	SYMBOL_GLOBAL = 1,
	SYMBOL_STRONG = 2, /* not weak */
	SYMBOL_TYPED = 4,  /* not a mere label */
	SYMBOL_SIZED = 8,  /* without this, the size is only a limit, and the next symbol ends this one */
};

#define SYMBOL_INDEX_BITS 28

struct symbol_entry {
	u64 start;
	const char *name;
	u32 size;
	u32 flags : 32 - SYMBOL_INDEX_BITS;
	u32 arrival : SYMBOL_INDEX_BITS; /* how many were added before it */
};

struct symbol_table {
	VEC(struct symbol_entry) entries;
	struct span_map overlaps; /* of the few entries that reach beyond the start of the next */
	bool newest_wins;	  /* among aliases and overlaps: a JIT reuses addresses */
};

void symbol_table__add(struct symbol_table *table, u64 start, u64 size, const char *name, unsigned int flags);
void symbol_table__finish(struct symbol_table *table);
void symbol_table__exit(struct symbol_table *table);

/* The innermost symbol that covers the address, or NULL. One entry stands for all its aliases. */
const struct symbol_entry *symbol_table__find(const struct symbol_table *table, u64 address);

/* The same, by the raw name of any alias. */
const struct symbol_entry *symbol_table__find_by_name(const struct symbol_table *table, const char *name);

/* The best alias of an entry that was found. */
const struct symbol_entry *symbol_table__best_alias(const struct symbol_table *table,
						    const struct symbol_entry *found, bool demangle);

static inline const char *symbol_table__best_name(const struct symbol_table *table,
						  const struct symbol_entry *found, bool demangle)
{
	return symbol_table__best_alias(table, found, demangle)->name;
}
