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
void kallsyms__exit(struct kallsyms *kallsyms);

/* By a name such as "[ext4]"; NULL if it is not listed. */
const struct symbol_table *kallsyms__find_module(const struct kallsyms *kallsyms, const char *name);

/* Whether a file starts like a kallsyms with real addresses. It reads only the start. */
bool kallsyms__shows_addresses(const char *path);

/* Reads lines of "START SIZE name" into a finished table, whose names stay in `text`. */
void jit_map__parse(struct outbuf *text, struct symbol_table *table);
