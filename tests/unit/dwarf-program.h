/* SPDX-License-Identifier: GPL-2.0 */
/* What the DWARF tests share: programs compiled on the spot, and other readers to compare with. */
#pragma once

#include <gelf.h>

#include "lib/arena.h"
#include "util/symbol/dwarf/debug-info.h"

/* The sources, for use in a command. Each makes a whole program. */
#define C_SOURCES " \"$PERF_TESTS\"/programs/inlines.c \"$PERF_TESTS\"/programs/inlines-text.c "
#define CXX_SOURCES \
	" -x c++ \"$PERF_TESTS\"/programs/inlines.cc \"$PERF_TESTS\"/programs/inlines-text.c -x none "

/* Skips the test unless all the programs, separated by spaces, are installed. */
void need_programs(const char *programs);

bool shell_succeeds(const char *command);

/* Runs a shell command, which must succeed. */
void run_shell(const char *command);

Elf *open_elf(const char *path);

/* The section must exist. */
Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header);

struct program {
	const char *path;
	struct debug_info *info;
	Elf *elf;
	u64 text_start, text_end;
};

/* If there is a file shared.dwz, it is the program's. */
struct program program__open(const char *path, bool demangle);
void program__close(struct program *program);

/* The chain of each address from text_start to text_end, or NULL, according to other readers. */
const struct source_chain **program__ask_libdw(const struct program *program, struct arena *arena);
const struct source_chain **program__ask_tool(const struct program *program, const char *addr2line,
					      struct arena *arena);

/* Whether the symbol table has a function of this name around the address. */
bool program__has_symbol(const struct program *program, const char *name, u64 address);
