/* SPDX-License-Identifier: GPL-2.0 */
/* Symbols listed as text: kallsyms, and a JIT's map. Lines that make no sense are passed over. */
#pragma once

#include "lib/outbuf.h"
#include "lib/strpool.h"
#include "util/symbol/symbol-table.h"

struct kallsyms {
	struct outbuf text; /* holds the names */
	struct symbol_table core;
	struct strpool module_names;
	VEC(struct symbol_table) modules; /* by the id of the name */
	bool is_hidden;			  /* every address is zero, and so the tables are empty */
};

/* Fills a zeroed struct. */
struct error *kallsyms__read(struct kallsyms *kallsyms, const char *path) __must_check;

/*
 * The same, for a struct whose text is set. If that is a piece of a longer list, `end` is the address of the
 * kernel's next symbol; otherwise it is 0.
 */
void kallsyms__parse(struct kallsyms *kallsyms, u64 end);

void kallsyms__exit(struct kallsyms *kallsyms);

/* By a name such as "[ext4]"; NULL if it is not listed. */
const struct symbol_table *kallsyms__find_module(const struct kallsyms *kallsyms, const char *name);

/* Whether a file starts like a kallsyms with real addresses. It reads only the start. */
bool kallsyms__shows_addresses(const char *path);

struct kallsyms_line {
	u64 address;
	unsigned int flags; /* enum symbol_flag */
	const char *name;
	const char *module; /* "[ext4]", or NULL */
	bool is_symbol;	    /* it has an address, and a name that means something */
};

/* Changes the text, and points into it. False unless the line is of code or of a variable. */
bool kallsyms_line__parse(struct kallsyms_line *line, char *text);

/* Reads lines of "START SIZE name" into a finished table, whose names stay in `text`. */
void jit_map__parse(struct outbuf *text, struct symbol_table *table);
