/* SPDX-License-Identifier: GPL-2.0 */
/* The colours that the user has chosen for some styles. */
#pragma once

#include "lib/options.h"
#include "util/ui/screen/style.h"

/* By S-Lang's names. Both are NULL where nothing is chosen. */
struct color_pair {
	const char *foreground, *background;
};

struct palette {
	struct color_pair of[NR_STYLES];
};

/* For OPT_INCLUDE(): the keys colors.*. */
extern const struct option palette_settings[];
