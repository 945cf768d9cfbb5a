/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The output of perf c2c report. tables.c turns the contended lines of util/c2c into the rows of grids, which
 * stdio.c prints after the totals, and browser.c puts on the screen.
 */
#pragma once

#include "util/c2c/c2c.h"
#include "util/ui/c2c/grid.h"
#include "util/ui/screen/screen.h"

enum { NODES_BY_NUMBER, NODES_WITH_SHARES, NODES_WITH_CPUS, NR_NODE_STYLES };

struct c2c_style {
	int nodes;
	bool only_totals, full_symbols, no_source;
};

void c2c__print(struct c2c *c2c, const struct c2c_style *style, struct outbuf *out);
void c2c__browse(struct c2c *c2c, struct c2c_style *style, struct screen *screen);

/*
 * Each adds a row: for a line, with all its counts or with what is known of its sharing; or for a group in
 * it.
 */
void text_grid__add_line(struct text_grid *grid, const struct c2c *c2c, const struct shared_line *line);
void text_grid__add_line_in_brief(struct text_grid *grid, const struct c2c *c2c,
				  const struct shared_line *line);
void text_grid__add_group(struct text_grid *grid, struct c2c *c2c, const struct c2c_style *style,
			  const struct shared_line *line, const struct access_group *group);

/* How the line is shared, with advice, and a row for each of its fields. */
void shared_line__print_fields(const struct shared_line *line, struct c2c *c2c, struct outbuf *out);
