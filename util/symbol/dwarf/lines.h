/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One unit's line table. Its program is run once, to note the machine's state every few rows; a lookup runs
 * the short stretch from such a note again. That takes a fraction of the memory that the rows would.
 */
#pragma once

#include "util/symbol/dwarf/line-header.h"
#include "util/symbol/span-map.h"

/* The state of the line machine just after it made a row. */
struct line_row {
	u64 address;
	u32 file, line;
	const u8 *next_opcode;
};

struct line_table {
	struct line_header header;
	VEC(struct line_row) stretches; /* the first row of each */
	struct span_map stretch_map;
	bool is_read;
};

/* This is cheap: the program is run by the first lookup, which no longer needs the unit's entries. */
void line_table__init(struct line_table *table, const struct unit *unit);
void line_table__exit(struct line_table *table);

bool line_table__find(struct line_table *table, u64 address, struct line_row *row);

/* A row that the compiler recommends for a breakpoint. */
struct statement {
	u64 address;
	u32 file, line, column;
	bool ends_prologue;
};

typedef VEC(struct statement) statement_vec;

/* Appends all of them, in the order of the table. The header has been read. */
void line_header__list_statements(const struct line_header *header, statement_vec *statements);
