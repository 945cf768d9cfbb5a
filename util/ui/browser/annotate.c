// SPDX-License-Identifier: GPL-2.0
/* The way from a row or a box to its function's code. */
#include "util/ui/annotate/browser.h"
#include "util/ui/annotate/source.h"
#include "util/ui/browser/parts.h"

static void count_symbol(void *context, struct object *object, const struct symbol *symbol,
			 struct symbol_counts *counts)
{
	struct browser *browser = context;
	struct event_span events = browser->tables.at[browser->table];

	symbol_counts__gather(counts, browser->profile, events.first, events.nr, object, symbol);
}

void browser__show_source(struct browser *browser, struct view *under, const struct hist_frame *frame)
{
	const struct source_request request = { browser->host->annotate, frame ? frame->name : NULL };
	struct outbuf text __outbuf = {};

	if (!request.function)
		screen__flash(under->screen, "This is not one function, so it has no source.");
	else if (profile__print_sources(browser->profile, browser->tables.at[browser->table].first, &request,
					&under->screen->log, &text))
		popup__lines(under, "Source", outbuf__str(&text));
	else
		popup__error(under, source_request__explain(&request));
}

void browser__annotate(struct browser *browser, struct view *under, const struct hist_frame *frame)
{
	const struct annotate_source source = { count_symbol, browser };
	struct object *object __cleanup(object__putp) = NULL;

	/* An inlined function has many copies, and own code has samples that lie in other code. */
	if (frame && !frame->is_wait && (frame->inlined || browser->profile->config->own_code.is_set)) {
		browser__show_source(browser, under, frame);
		return;
	}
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
	browser->is_annotating = true;
	popup__error(under, annotate__browse(under->screen, object, frame->symbol, browser->host->annotate,
					     &source));
	browser->is_annotating = false;
}
