/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The two views of perf top: the browser, and text that is printed again at each refresh.
 *
 * The command starts the engine of util/top/top.h, and passes it to one of the functions below. That function
 * advances the engine, shows its profile whenever a refresh is due, and handles the user's keys.
 */
#pragma once

#include "util/annotate/config.h"
#include "util/top/top.h"
#include "util/ui/screen/screen.h"
#include "util/ui/table.h"

struct top_view {
	struct table_config table;
	struct annotate_config annotate;
	const char *annotated; /* the function whose instructions the text shows instead; or NULL */
	u32 max_entries;       /* 0 for as many as fit */
};

/* Each goes on until the user ends it. */
struct error *top__browse(struct top *top, struct top_view *view, struct screen *screen) __must_check;
struct error *top__print(struct top *top, const struct top_view *view, struct outbuf *out) __must_check;
