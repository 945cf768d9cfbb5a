/* SPDX-License-Identifier: GPL-2.0 */
/* --switch-on and --switch-off: the samples of two events open and close a window on all the others. */
#pragma once

#include "lib/options.h"
#include "util/session/tool.h"

struct toggle_config {
	const char *on, *off; /* names of events, or NULL */
	bool shows_switches;  /* keep the samples that open and close the window */
};

/* --switch-on, --switch-off and --show-on-off-events, for OPT_INCLUDE(). */
extern const struct option toggle_options[];

/* A zeroed one drops nothing. */
struct toggle {
	struct sample_filter filter;
	const struct evsel *on, *off;
	bool shows_switches;
	bool is_closed;
};

struct error *toggle__init(struct toggle *toggle, const struct toggle_config *config,
			   const struct evlist *evlist) __must_check;

/* Makes it the next of the tool's filters, unless it can drop nothing. */
void toggle__attach(struct toggle *toggle, struct tool *tool);

/* Otherwise, call this once for each sample, in time order, and before any other filter. */
static inline bool toggle__drops(struct toggle *toggle, const struct evsel *evsel)
{
	if (likely(evsel != (toggle->is_closed ? toggle->on : toggle->off)))
		return toggle->is_closed;
	toggle->is_closed ^= true;
	return !toggle->shows_switches;
}
