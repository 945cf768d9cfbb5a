/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The DWARF of a kernel module is not linked: its addresses, and most of its offsets, are left to
 * relocations.
 */
#pragma once

#include "lib/vec.h"
#include "util/symbol/dwarf/section.h"

/*
 * Whether the file's machine is one whose DWARF needs only absolute relocations, and whose numbers we know.
 */
bool can_relocate(Elf *elf);

/*
 * Applies a section of relocations to the section that it is for. `addresses` says where each section of the
 * file was loaded, by its index, and has 0 for the others. Returns false if anything was damaged.
 */
bool section__relocate(struct section *section, Elf *elf, Elf_Scn *relocations, const u64_vec *addresses);
