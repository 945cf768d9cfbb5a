/* SPDX-License-Identifier: GPL-2.0 */
/* A line of perf stat in each of its three forms: how it starts, how it takes fields, and how it ends. */
#pragma once

#include "util/stat/tally.h"

struct row_style {
	const char *separator; /* for CSV, or NULL */
	bool is_json;
	bool groups_digits, hides_zeros;

	const u64 *time;    /* the end of the interval, or NULL */
	bool marks_summary; /* instead of the time, in CSV */
};

static inline bool row_style__is_text(const struct row_style *style)
{
	return !style->separator && !style->is_json;
}

/* Set all but the last field. */
struct stat_line {
	const struct row_style *style;
	enum aggregation aggregation;
	const struct thread_list *threads;
	struct outbuf *out;

	size_t nr_fields;
};

/* Prints the time, the row's aggregate and its number of counters, as far as they apply. */
void stat_line__begin(struct stat_line *line, const struct stat_row *row);

/* Prints what stands above those, in text or CSV. */
void stat_line__begin_heading(struct stat_line *line);

/* Quotes the field, as RFC 4180 has it, if it holds a quote or any of the separator. */
void stat_line__add_csv(struct stat_line *line, const char *format, ...) __printf(2, 3);

/* The first takes the value as JSON. */
void stat_line__add_json(struct stat_line *line, const char *key, const char *format, ...) __printf(3, 4);
void stat_line__add_json_string(struct stat_line *line, const char *key, const char *text);

void stat_line__end(struct stat_line *line);
