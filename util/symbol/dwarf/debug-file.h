/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One ELF file that holds DWARF: the main one, the one that dwz shares, a .dwo or a .dwp. Threads may share
 * it.
 */
#pragma once

#include "util/symbol/dwarf/abbrev.h"
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/dwarf/unit-list.h"
#include "util/symbol/once.h"

/* What the files of one debug_info have in common. */
struct debug_context {
	struct debug_file *shared; /* may be NULL */
	char *path;		   /* of the program; may be NULL */
	char *copies;		   /* a folder with copies of its .dwo files; may be NULL */
	struct once package_sought;
	struct debug_file *package; /* the .dwp beside the program; may be NULL */
	u64 code_start, code_end;

	/*
	 * How many entries of range lists may yet be read. Damage can make all entries share one long list.
	 */
	_Atomic s64 range_allowance;
	atomic_bool is_damaged;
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
	SECTION_LOC,
	SECTION_LOCLISTS,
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
	struct span_map stubs;	  /* the PLT, which the linker made, and which no unit describes */
	struct unit_list unit_list;

	pthread_mutex_t lock; /* guards the maps that go through debug_file__findnew() */
	struct intmap abbrev_tables;
	struct intmap units; /* see unit__findnew(), by offset */
};

/* A file with no sections, for the caller to fill. */
struct debug_file *debug_file__new_empty(struct debug_context *context) __must_check;

/* Takes over the handle, which may be NULL. Returns NULL if the file has no usable DWARF. */
struct debug_file *debug_file__new(struct debug_context *context, Elf *elf,
				   const struct debug_info_config *config, bool is_dwo) __must_check;
void debug_file__delete(struct debug_file *file);

/* The item for a key in one of the file's maps. A new one is zeroed. */
void *debug_file__findnew(struct debug_file *file, struct intmap *map, u64 key, size_t size);

const struct abbrev_table *debug_file__abbrevs(struct debug_file *file, u64 offset,
					       const struct encoding *encoding);
