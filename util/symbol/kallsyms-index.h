/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A kallsyms that is parsed only where it is asked.
 *
 * The kernel lists over 100,000 symbols, and a profile needs a few hundred. It lists its own in the order of
 * their addresses, and its modules' after those. So the text is cut into parts of a few kilobytes, of which
 * only the first address is read in advance; the last part has all the modules. Any thread may ask, and the
 * answers are those that the whole list would give.
 */
#pragma once

#include "lib/cursor.h"
#include "util/symbol/listing.h"
#include "util/symbol/once.h"

struct kallsyms_part {
	u64 start;     /* the address of its first symbol; 0 for the first part */
	size_t offset; /* in the text */
	struct once parsed;
	struct kallsyms *symbols;
};

/* A zeroed index is empty. */
struct kallsyms_index {
	struct cursor text;
	struct outbuf copy; /* holds the text, if the file cannot be mapped */
	bool is_mapped;
	VEC(struct kallsyms_part) parts;
};

/* Without `is_from_kernel` the lines may be in any order, and so make one part. */
struct error *kallsyms_index__read(struct kallsyms_index *index, const char *path, bool is_from_kernel)
	__must_check;
void kallsyms_index__exit(struct kallsyms_index *index);

/* Whether it has any symbol of the kernel itself, and whether it has none because all addresses are zero. */
bool kallsyms_index__has_core(struct kallsyms_index *index);
bool kallsyms_index__is_hidden(struct kallsyms_index *index);

/* The table in which to look for an address of the kernel itself. The index must not be empty. */
const struct symbol_table *kallsyms_index__core_at(struct kallsyms_index *index, u64 address);

/* Both return NULL if there is no such name. A module's is spelt "[ext4]". */
const struct symbol_entry *kallsyms_index__find_by_name(struct kallsyms_index *index, const char *name);
const struct symbol_table *kallsyms_index__find_module(struct kallsyms_index *index, const char *name);
