/* SPDX-License-Identifier: GPL-2.0 */
/* All that an object's file holds, for those who start from a name and not from an address. */
#pragma once

#include "util/symbol/elf-file.h"
#include "util/symbol/object.h"

struct debug_file;

struct elf_symbol {
	const char *name; /* as the file spells it */
	u64 address, size;
	u8 type; /* STT_FUNC, STT_GNU_IFUNC, STT_OBJECT or STT_NOTYPE */
};

typedef VEC(struct elf_symbol) elf_symbol_vec;

/* Appends what the file and its debug file define, aliases and repetitions included. */
void object__list_symbols(struct object *object, elf_symbol_vec *symbols);

/* Both are borrowed, and NULL if there is none. */
const struct elf_file *object__elf_file(struct object *object);
struct debug_file *object__dwarf(struct object *object);
