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

/*
 * Appends, for each section of a module that was loaded at `start`, the address that the kernel's usual
 * packing gives it. That is 0 for all but its lasting code.
 */
void elf_file__locate_module_code(const struct elf_file *file, u64 start, u64_vec *addresses);

/*
 * Corrects those addresses by where kallsyms lists a function of each section, plus `bias`. On some machines
 * the kernel grows a module's sections of stubs as it loads it, which moves the sections behind them.
 */
void elf_file__align_with_listing(const struct elf_file *file, const struct symbol_table *listed, u64 bias,
				  u64_vec *addresses);

/* Adds a "name@plt" for each stub. `symbols`, which is finished, names those that lead to an ifunc. */
void elf_file__add_plt_stubs(const struct elf_file *file, const struct symbol_table *symbols,
			     struct symbol_table *stubs, struct arena *names);
