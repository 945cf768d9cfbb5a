/* SPDX-License-Identifier: GPL-2.0 */
/* One row of perf stat, in each of its three forms. */
#pragma once

#include "util/ui/stat/figures.h"

struct row_style {
	const char *separator; /* for CSV, or NULL */
	bool is_json;
	bool groups_digits;

	const u64 *time;    /* the end of the interval, or NULL */
	bool marks_summary; /* in the place of the time, in CSV */
};

static inline bool row_style__is_text(const struct row_style *style)
{
	return !style->separator && !style->is_json;
}

/* The line above the rows of intervals, in text. */
void print_interval_heading(enum aggregation aggregation, struct outbuf *out);

void stat_tally__print_rows(const struct stat_tally *tally, const struct thread_list *threads,
			    const struct row_style *style, bool hides_zeros, struct outbuf *out);
