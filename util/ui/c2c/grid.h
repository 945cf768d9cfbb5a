/* SPDX-License-Identifier: GPL-2.0 */
/* A table in the manner of c2c: two lines of headings, of which the upper may span columns. Starts zeroed. */
#pragma once

#include "lib/outbuf.h"
#include "lib/vec.h"

struct grid_column {
	const char *upper; /* NULL where the one before spans this column too */
	const char *lower;
	int width; /* the least; negative for text that is aligned to the left */
};

struct text_grid {
	VEC(struct grid_column) columns; /* the first row's cells make them */
	string_vec cells;		 /* row by row */
	size_t nr_rows, next_column;
};

void text_grid__add(struct text_grid *grid, struct grid_column column, const char *format, ...)
	__printf(3, 4);
void text_grid__end_row(struct text_grid *grid);

/* Forgets the rows, and keeps the columns. */
void text_grid__clear(struct text_grid *grid);
void text_grid__exit(struct text_grid *grid);

/* Three lines. */
void text_grid__print_heading(const struct text_grid *grid, struct outbuf *out);
void text_grid__print_row(const struct text_grid *grid, size_t row, struct outbuf *out);
