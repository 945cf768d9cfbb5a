/* SPDX-License-Identifier: GPL-2.0 */
/* The two layouts of a tally. */
#pragma once

#include "util/ui/stat/line.h"

/* A line for each event in each aggregate. Only intervals, in text, have a heading. */
void stat_tally__print_rows(const struct stat_tally *tally, struct stat_line *line, bool with_heading);

/*
 * --metric-only: a line for each aggregate, with a column for each metric. Returns false if there is no
 * metric.
 */
bool stat_tally__print_metrics(const struct stat_tally *tally, struct stat_line *line, bool with_heading);

/* After top-down metrics, a line for each kind of core on what limits it. */
void stat_tally__print_verdicts(const struct stat_tally *tally, struct outbuf *out);
