/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inlined functions and source lines of one file's DWARF. Addresses are the ELF file's own. One
 * thread at a time uses a debug_info, and what it returns lives as long as it does.
 */
#pragma once

#include "util/symbol/object.h"

struct debug_info;

/*
 * Takes over both handles. `shared` is the file that dwz moved common parts to, or NULL. Returns NULL
 * if the file has no usable DWARF. This is cheap: the work comes with the first lookup.
 */
struct debug_info *debug_info__new(Elf *elf, Elf *shared, bool demangle) __must_check;
void debug_info__delete(struct debug_info *info);

/* Where the program is. Its .dwp is sought there, and so are .dwo files that are not where it was built. */
void debug_info__set_path(struct debug_info *info, const char *path);

/* Does now what any first lookup would have to do, such as decompressing: for a background thread. */
void debug_info__prepare(struct debug_info *info, enum detail detail);

/* NULL if no function or line covers the address. */
const struct source_chain *debug_info__find(struct debug_info *info, u64 address, enum detail detail);

/* Whether some of the DWARF that was needed so far could not be parsed. */
bool debug_info__is_damaged(const struct debug_info *info);
