/* SPDX-License-Identifier: GPL-2.0 */
/* The choice between a browser and text, which report, top and annotate share. */
#pragma once

#include "lib/options.h"

struct screen_choice {
	bool stdio, tui;
	enum tristate is_default; /* off: text, even on a terminal, unless --tui is given */
};

/* --stdio and --tui, for OPT_INCLUDE(). */
extern const struct option screen_choice_options[];

/* `prefers_text`: some other option only has an effect on text. */
struct error *screen_choice__decide(const struct screen_choice *choice, bool prefers_text, bool *browses)
	__must_check;
