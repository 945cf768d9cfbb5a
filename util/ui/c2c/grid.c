// SPDX-License-Identifier: GPL-2.0
#include "util/ui/c2c/grid.h"

#include "lib/text.h"

#define GAP 2

void text_grid__add(struct text_grid *grid, struct grid_column column, const char *format, ...)
{
	char *text = FORMATTED(format);
	struct grid_column *known;
	int width;

	if (grid->next_column == grid->columns.nr)
		vec__push(&grid->columns, column);
	known = &grid->columns.at[grid->next_column++];
	width = max(abs(known->width), (int)max(strlen(text), strlen(known->lower)));
	known->width = known->width < 0 ? -width : width;
	vec__push(&grid->cells, text);
}

void text_grid__end_row(struct text_grid *grid)
{
	grid->nr_rows++;
	grid->next_column = 0;
}

void text_grid__clear(struct text_grid *grid)
{
	string_vec__exit(&grid->cells);
	grid->cells = (string_vec){};
	grid->nr_rows = 0;
}

void text_grid__exit(struct text_grid *grid)
{
	text_grid__clear(grid);
	vec__exit(&grid->columns);
}

/* A heading over several columns stands in the middle of a line of dashes. */
static size_t text_grid__print_upper(const struct text_grid *grid, size_t first, struct outbuf *out)
{
	const char *text = grid->columns.at[first].upper;
	int width = abs(grid->columns.at[first].width), nr_dashes;
	size_t end = first + 1;

	for (; end < grid->columns.nr && !grid->columns.at[end].upper; end++)
		width += GAP + abs(grid->columns.at[end].width);
	if (end == first + 1) {
		outbuf__padded(out, text, width);
		return end;
	}
	nr_dashes = width - (int)strlen(text) - 2;
	outbuf__repeat(out, '-', (nr_dashes + 1) / 2);
	outbuf__printf(out, " %s ", text);
	outbuf__repeat(out, '-', nr_dashes / 2);
	return end;
}

static void text_grid__print_cell(const struct text_grid *grid, size_t column, const char *text,
				  struct outbuf *out)
{
	int width = grid->columns.at[column].width;

	outbuf__repeat(out, ' ', column ? GAP : 0);
	outbuf__padded(out, text, width < 0 && column + 1 == grid->columns.nr ? 0 : width);
}

void text_grid__print_heading(const struct text_grid *grid, struct outbuf *out)
{
	for (size_t i = 0; i < grid->columns.nr;) {
		outbuf__puts(out, i ? "  " : "# ");
		i = text_grid__print_upper(grid, i, out);
	}
	outbuf__puts(out, "\n# ");
	for (size_t i = 0; i < grid->columns.nr; i++)
		text_grid__print_cell(grid, i, grid->columns.at[i].lower, out);
	for (size_t i = 0; i < grid->columns.nr; i++) {
		outbuf__puts(out, i ? "  " : "\n# ");
		outbuf__repeat(out, '.', abs(grid->columns.at[i].width));
	}
	outbuf__putc(out, '\n');
}

void text_grid__print_row(const struct text_grid *grid, size_t row, struct outbuf *out)
{
	outbuf__puts(out, "  ");
	for (size_t i = 0; i < grid->columns.nr; i++)
		text_grid__print_cell(grid, i, grid->cells.at[row * grid->columns.nr + i], out);
	outbuf__putc(out, '\n');
}
