// SPDX-License-Identifier: GPL-2.0
/* The way from a row or a box to its function's code. */
#include "util/ui/annotate/browser.h"
#include "util/ui/browser/parts.h"

static void count_symbol(void *context, struct object *object, const struct symbol *symbol,
			 struct symbol_counts *counts)
{
	struct browser *browser = context;
	struct event_span events = browser->tables.at[browser->table];

	symbol_counts__gather(counts, browser->profile, events.first, events.nr, object, symbol);
}

void browser__annotate(struct browser *browser, struct view *under, const struct hist_frame *frame)
{
	const struct annotate_source source = { count_symbol, browser };
	struct object *object __cleanup(object__putp) = NULL;

	if (!frame || !frame->symbol) {
		screen__flash(under->screen,
			      frame ? "This address has no symbol, so there is no function to annotate." :
				      "This is not one function, so there is nothing to annotate.");
		return;
	}
	if (frame->is_wait) {
		screen__flash(under->screen, "This is time spent waiting, so there is no code to annotate.");
		return;
	}
	object = object__get(frame->object);
	popup__error(under, annotate__browse(under->screen, object, frame->symbol, browser->host->annotate,
					     &source));
}
