/* SPDX-License-Identifier: GPL-2.0 */
/* A section of DWARF. A compressed one is not inflated before it is read, and never moves. */
#pragma once

#include <gelf.h>

#include "lib/cursor.h"

struct inflater;

/* A zeroed section is empty. */
struct section {
	const u8 *data;
	u64 size;
	u64 ready; /* how much of the data is there yet */
	bool swap;
	struct inflater *inflater;
};

/* `is_zdebug`: the section's name says that it is compressed in GNU's old way. */
void section__init(struct section *section, Elf *elf, Elf_Scn *scn, bool is_zdebug);
void section__exit(struct section *section);

/* Up to `len` bytes from `offset` on. The cursor is marked as overrun if there are none. */
struct cursor section__read(struct section *section, u64 offset, u64 len);

static inline struct cursor section__read_rest(struct section *section, u64 offset)
{
	return section__read(section, offset, UINT64_MAX);
}

/*
 * Reads something that starts with its length, such as a unit or a line table: returns what follows the
 * length, and tells the size of the offsets in it.
 */
struct cursor section__read_block(struct section *section, u64 offset, u8 *offset_size);

/* NULL if no whole string is there. */
const char *section__string(struct section *section, u64 offset);

static inline u64 section__offset_of(const struct section *section, const u8 *byte)
{
	return byte - section->data;
}
