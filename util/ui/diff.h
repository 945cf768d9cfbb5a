/* SPDX-License-Identifier: GPL-2.0 */
/* A comparison of recordings, as text. */
#pragma once

#include "util/hist/diff.h"

struct diff_layout {
	const char *separator; /* between columns; NULL for two blanks */
	bool shows_periods, shows_formulas;
	bool marks_noise;
	bool quiet;	    /* no headings */
	char *const *paths; /* of the files, to list them; or NULL */
};

void diff__print(const struct diff *diff, const struct diff_layout *layout, struct outbuf *out);
