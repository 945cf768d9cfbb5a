/* SPDX-License-Identifier: GPL-2.0 */
/* Prints the counts of a recording, for perf stat report. */
#pragma once

#include "util/data/reader.h"
#include "util/ui/stat/view.h"

/* The whole rounds are printed even if what follows them is damaged. */
struct error *stat__replay(const struct stat_view_config *config, struct reader *reader, bool *has_counts)
	__must_check;
