/* SPDX-License-Identifier: GPL-2.0 */
/* Annotations as plain text. */
#pragma once

#include "lib/log.h"
#include "util/ui/annotate/code-view.h"

struct listing_config {
	bool is_compact; /* --stdio2: the browser's layout */
	bool sums_lines; /* sum the samples up by source line first */
	bool full_paths;
	bool only_sampled; /* of the classic layout: just the instructions that have samples */
};

/* As the browser shows it. */
void code_view__print_compact(const struct code_view *view, struct outbuf *out);

/* Warns once for each object of what is missing. Fails only if no symbol at all can be shown. */
struct error *hot_symbols__print(const hot_symbol_vec *symbols, const struct annotate_config *annotate,
				 const struct listing_config *config, struct log *log, struct outbuf *out)
	__must_check;
