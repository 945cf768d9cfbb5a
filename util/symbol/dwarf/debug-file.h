/* SPDX-License-Identifier: GPL-2.0 */
/* One ELF file that holds DWARF: the main one, the one that dwz shares, a .dwo or a .dwp. */
#pragma once

#include "lib/vec.h"
#include "util/symbol/dwarf/abbrev.h"
#include "util/symbol/dwarf/section.h"

/* What the files of one debug_info have in common. */
struct debug_context {
	struct arena arena;
	struct debug_file *shared;  /* may be NULL */
	const char *path;	    /* of the program; may be NULL */
	struct debug_file *package; /* the .dwp beside it; may be NULL */
	bool has_sought_package;
	u64 code_start, code_end;
	u64 range_allowance; /* entries of range lists that may yet be read: damage can share one list
				endlessly */
	bool is_damaged;
};

/* A linker that discards a function leaves its DWARF, and gives it an address such as 0, 1 or -1. */
static inline bool debug_context__has_code_at(const struct debug_context *context, u64 address)
{
	return address >= context->code_start && address < context->code_end;
}

/* Notes the damage, and returns false for the caller to pass on. */
static inline bool debug_context__fail(struct debug_context *context)
{
	context->is_damaged = true;
	return false;
}

enum section_id {
	SECTION_ABBREV,
	SECTION_ADDR,
	SECTION_ARANGES,
	SECTION_CU_INDEX,
	SECTION_INFO,
	SECTION_LINE,
	SECTION_LINE_STR,
	SECTION_RANGES,
	SECTION_RNGLISTS,
	SECTION_STR,
	SECTION_STR_OFFSETS,
	NR_SECTIONS,
};

struct debug_file {
	struct debug_context *context;
	Elf *elf;
	struct section sections[NR_SECTIONS];
	u64 code_start, code_end; /* the bounds of the executable sections */
	struct intmap abbrev_tables;
	struct intmap units; /* those that were opened, by offset */
	u64_vec unit_ends;   /* as far as they were needed */
};

/* Takes over the handle, which may be NULL. Returns NULL if the file has no DWARF. */
struct debug_file *debug_file__new(struct debug_context *context, Elf *elf, bool is_dwo) __must_check;
void debug_file__delete(struct debug_file *file);

/* The compressed sections, side by side. */
void debug_file__start_inflating(struct debug_file *file, bool with_lines);

struct abbrev_table *debug_file__abbrevs(struct debug_file *file, u64 offset,
					 const struct encoding *encoding);

/* The offset of the unit with this number; false if there are fewer. */
bool debug_file__nth_unit(struct debug_file *file, size_t index, u64 *start);

/* The offset of the unit that holds an offset. */
bool debug_file__unit_around(struct debug_file *file, u64 offset, u64 *start);
