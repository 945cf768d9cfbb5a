/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of an ELF file. Their names stay in the file, which must outlive the table. */
#pragma once

#include "lib/arena.h"
#include "util/symbol/elf-file.h"
#include "util/symbol/symbol-table.h"

/* A .symtab or .dynsym with its strings. */
struct elf_symtab {
	Elf_Data *data;
	size_t nr;
	const char *strings;
	size_t strings_size;
};

bool elf_symtab__init(struct elf_symtab *symtab, const struct elf_file *file,
		      const struct elf_section *section);

/* The name of a symbol; NULL if it has none. */
const char *elf_symtab__read(const struct elf_symtab *symtab, size_t index, GElf_Sym *symbol);

/*
 * Adds the functions and variables of the section of `type`, SHT_SYMTAB or SHT_DYNSYM. Those of a kernel
 * module get their distance from the start of its code. Returns false if the section is damaged.
 */
bool elf_file__add_symbols(const struct elf_file *file, u32 type, struct symbol_table *table);

/* The value of the .symtab entry of that name, whatever its kind. */
bool elf_file__find_symbol_value(const struct elf_file *file, const char *name, u64 *value);

/* Adds a "name@plt" for each stub. `symbols`, which is finished, names those that lead to an ifunc. */
void elf_file__add_plt_stubs(const struct elf_file *file, const struct symbol_table *symbols,
			     struct symbol_table *stubs, struct arena *names);
