/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inlined functions and source lines of one file's DWARF.
 *
 * DWARF is divided into *units*, one for each source file that was compiled. A unit is a tree of *entries*,
 * of which only functions and inlined calls matter here: we call both *scopes*. A lookup finds the unit that
 * covers an address (unit-index.h), then the innermost scope (scopes.h), and then the line (lines.h). Each
 * step reads no more than it needs, and keeps what it has read.
 *
 * Any number of threads may look addresses up. Each unit has a lock of its own, and an answer never depends
 * on the lookups before it. What a lookup returns lives as long as the debug_info.
 */
#pragma once

#include "util/symbol/object.h"
#include "util/symbol/span-map.h"

struct debug_info;

/* A compressed .debug_info that is larger than this is not kept in memory: see unit-list.h. */
#define DEFAULT_MAX_RESIDENT_INFO (64 * MB)

/* It is needed only during debug_info__new(). All zero is a default. */
struct debug_info_config {
	/*
	 * Where the program is. Its .dwp is sought there, and so are .dwo files that are not where it was
	 * built.
	 */
	const char *path;
	const char *copies; /* a folder that may have copies of those: see split.h */
	bool demangle;
	bool is_mapped;	       /* the handles' bytes are mappings of files, as with elf_file__begin() */
	u64 max_resident_info; /* 0 for the default */

	/* For a file that is not linked: where each of its sections was loaded, by index; 0 if it was not. */
	const u64_vec *section_addresses;
};

/*
 * Takes over both handles. `shared` is the file that dwz moved common parts to, or NULL. Returns NULL if the
 * file has no usable DWARF. For a linked file this is cheap: the work comes with the first lookup.
 */
struct debug_info *debug_info__new(Elf *elf, Elf *shared, const struct debug_info_config *config)
	__must_check;
void debug_info__delete(struct debug_info *info);

/* Does now what any first lookup would have to do, such as decompressing: for a background thread. */
void debug_info__prepare(struct debug_info *info);

/* NULL if no function or line covers the address. */
const struct source_chain *debug_info__find(struct debug_info *info, u64 address, enum detail detail);

/*
 * A number that the addresses of one unit share. Many lookups cost least in the order of these numbers, and
 * threads that are given different numbers do not wait for each other's locks.
 */
u64 debug_info__unit_key(struct debug_info *info, u64 address);

/* For the readers of more than scopes and lines, such as globals.h. */
struct debug_file *debug_info__file(struct debug_info *info);

/* Whether lookups in any other order cost much more. */
bool debug_info__is_streamed(const struct debug_info *info);

/* Whether some of the DWARF that was needed so far could not be parsed. */
bool debug_info__is_damaged(const struct debug_info *info);
