/* SPDX-License-Identifier: GPL-2.0 */
/* The table by which a Go program prints its own stacks, and which stripping therefore leaves. */
#pragma once

#include "util/symbol/elf-file.h"
#include "util/symbol/symbol-table.h"

/* Reads those of Go 1.18 and later. Returns whether it added any. The names stay in the file. */
bool elf_file__add_go_functions(const struct elf_file *file, struct symbol_table *table);

/* Only a Go program has such a section. */
bool section_name__is_of_go(const char *name);
