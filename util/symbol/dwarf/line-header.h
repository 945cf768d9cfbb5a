/* SPDX-License-Identifier: GPL-2.0 */
/* The header of a unit's line table: the names of its files, and the parameters of its program. */
#pragma once

#include "util/symbol/dwarf/unit.h"

struct line_file {
	const char *name; /* NULL if unknown */
	u64 directory;
	const char *path; /* made when first asked for */
};

typedef VEC(struct line_file) line_file_vec;

struct line_header {
	const struct unit *unit;
	struct arena arena;
	bool is_present, is_read;
	u64 offset; /* in .debug_line */
	struct encoding encoding;
	u8 instruction_size;
	s8 line_base;
	u8 line_range;
	u8 opcode_base;
	const u8 *operand_counts; /* of the standard opcodes, from 1 on */
	const char *compile_directory;
	line_file_vec directories, files; /* by the numbers that the table uses, in any version */
	struct cursor program;
};

/* Takes what is needed of the unit's entries, which is cheap. */
void line_header__init(struct line_header *header, const struct unit *unit);

/* False if the unit has no table, or a damaged one. Cheap to repeat. */
bool line_header__read(struct line_header *header);
void line_header__exit(struct line_header *header);

/* A file's whole path, escaped; NULL if there is no such file. */
const char *line_header__path(struct line_header *header, u64 number);
