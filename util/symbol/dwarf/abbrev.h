/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Abbreviations describe the layouts of a unit's entries (DIEs). Each is compiled into a few steps, which
 * pick out the attributes that matter here and jump over each run of the others at once.
 */
#pragma once

#include "lib/arena.h"
#include "lib/intmap.h"
#include "lib/vec.h"
#include "util/symbol/dwarf/form.h"
#include "util/symbol/once.h"

/* The attributes that matter. Of an entry that is neither code nor a unit, only the sibling is read. */
enum attribute {
	ATTR_IGNORED,
	ATTR_SIBLING,
	ATTR_NAME,
	ATTR_LINKAGE_NAME,
	ATTR_ABSTRACT_ORIGIN,
	ATTR_SPECIFICATION,
	ATTR_LOW_PC,
	ATTR_HIGH_PC,
	ATTR_RANGES,
	ATTR_CALL_FILE,
	ATTR_CALL_LINE,
	ATTR_STMT_LIST,
	ATTR_COMP_DIR,
	ATTR_ADDR_BASE,
	ATTR_STR_OFFSETS_BASE,
	ATTR_RANGES_BASE,
	ATTR_DWO_NAME,
	ATTR_DWO_ID,
	NR_ATTRIBUTES,
};

struct abbrev_step {
	u16 skip; /* bytes before the value */
	u8 attribute;
	s8 size; /* form__size() */
	u32 form;
	u64 constant; /* the value, if its size is 0 */
};

struct abbrev {
	u32 tag;
	u32 attributes; /* a bit for each that the steps read */
	u16 nr_steps;
	u16 skip; /* bytes after the last step */
	bool has_children;
	struct cursor layout; /* the attributes and forms as the file lists them, for entry.h */
	struct abbrev_step steps[];
};

/* Threads may share a table once it is parsed. */
struct abbrev_table {
	struct once parsed;
	VEC(const struct abbrev *) in_order; /* compilers count the codes from 1 */
	struct intmap out_of_order;
	struct arena arena;
};

/* Fills a zeroed table, up to its end or to damage. */
void abbrev_table__parse(struct abbrev_table *table, struct cursor in, const struct encoding *encoding);
void abbrev_table__exit(struct abbrev_table *table);

/* NULL if the table lacks the code. */
static inline const struct abbrev *abbrev_table__find(const struct abbrev_table *table, u64 code)
{
	return likely(code - 1 < table->in_order.nr) ? table->in_order.at[code - 1] :
						       intmap__find(&table->out_of_order, code);
}
