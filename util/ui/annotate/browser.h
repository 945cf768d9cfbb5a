/* SPDX-License-Identifier: GPL-2.0 */
/* The screen that shows one symbol's code. */
#pragma once

#include "util/annotate/config.h"
#include "util/annotate/counts.h"
#include "util/ui/screen/screen.h"

/* Where the counts come from. */
struct annotate_source {
	/*
	 * Fills empty counts: for the first symbol, for each call that the user follows, and at KEY_REFRESH.
	 */
	void (*count)(void *context, struct object *object, const struct symbol *symbol,
		      struct symbol_counts *counts);
	void *context;
};

/* Returns when the user leaves. It fails, having drawn nothing, if the code is not to be had. */
struct error *annotate__browse(struct screen *screen, struct object *object, const struct symbol *symbol,
			       const struct annotate_config *config, const struct annotate_source *source)
	__must_check;

/*
 * Opens the first symbol whose code is to be had, and fails if there is none. `<` and `>` lead to the others.
 */
struct error *hot_symbols__browse(const hot_symbol_vec *symbols, struct profile *profile,
				  const struct annotate_config *config, struct screen *screen) __must_check;
