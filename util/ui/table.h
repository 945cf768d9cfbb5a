/* SPDX-License-Identifier: GPL-2.0 */
/* The columns of a profile as text: which are shown, how wide they are, and their cells. */
#pragma once

#include "util/hist/hists.h"

struct table_config {
	const char *separator;		/* between columns; NULL for two blanks */
	u32_vec widths;			/* by column; 0 for what the cells need */
	double percent_limit;		/* entries below it are left out */
	u32 min_samples;		/* and so are those with fewer samples of their own */
	enum tristate skip_empty;	/* events without samples are left out, unless this is off */
	enum tristate browser_headings; /* whether the browser starts with them, as by default */
	bool quiet;			/* no headings */
};

/* For OPT_CALLBACK() on the fields of those names. */
option_parser option__separator, option__column_widths, option__percent_limit;

struct table_column {
	struct column *column;
	int width;   /* of a measure, that of one event */
	bool is_cut; /* to a width that the user chose */
};

struct table {
	const struct hists *hists;
	const struct table_config *config;
	VEC(struct table_column) columns;
	u32_vec members;     /* the events of the group that are shown */
	struct outbuf *text; /* of the cell at hand: another thread needs a copy of the table with its own */
};

void table__init(struct table *table, const struct hists *hists, const struct table_config *config);
void table__exit(struct table *table);

/* "%*.2f%%", but fast. The width is that of the number. */
void outbuf__percent(struct outbuf *out, double percent, int width);

/* Replaces a character with a dot, throughout a memory buffer. */
void outbuf__hide_separator(struct outbuf *text, char separator);

/* The same, and an apostrophe goes before what a spreadsheet would run as a formula. */
void outbuf__make_field(struct outbuf *text, char separator);

/* Whether an entry reaches both limits. */
bool table__shows(const struct table *table, const struct hist_entry *entry);

/* That of a whole column, with all the events of a group. */
int table__width(const struct table *table, const struct table_column *column);

void table__print_header(const struct table *table, const struct table_column *column, struct outbuf *out);

/* A cell that ends its line need not be padded. */
void table__print_cell(const struct table *table, const struct table_column *column,
		       const struct hist_entry *entry, bool ends_line, struct outbuf *out);
