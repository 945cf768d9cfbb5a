// SPDX-License-Identifier: GPL-2.0
/* top in the browser. */
#include "util/ui/browser/browser.h"
#include "util/ui/top/view.h"

struct top_browser {
	struct browser_host host;
	struct ticker ticker;
	struct browser browser;
	struct top *top;
};

static bool tick(struct ticker *ticker)
{
	struct top_browser *self = container_of(ticker, struct top_browser, ticker);

	self->top->keeps_objects =
		self->browser.is_annotating || zooms__find(&self->browser.config.zooms, ZOOM_TASK);
	if (top__advance(self->top)) {
		browser__rebuild(&self->browser);
		return true;
	}
	self->browser.view.screen->is_closing |= self->top->is_over;
	return false;
}

static void print_state(struct browser_host *host, struct outbuf *out)
{
	struct top_browser *self = container_of(host, struct top_browser, host);
	const struct top *top = self->top;

	outbuf__puts(out, ", ");
	evsel__print_rate(evlist__at(top->profile.evlist, self->browser.shown.hists.first_event), out);
	if (top->target_is_gone || top->is_frozen)
		outbuf__puts(out, top->target_is_gone ? ", exited" : ", frozen");
	else
		outbuf__printf(out, ", %.0f/s", top->rate);
	outbuf__printf(out, ", lost: %" PRIu64, top__nr_lost(top));
	outbuf__puts(out, top->config->zero ? " [z]" : "");
	outbuf__puts(out, top->config->hide_kernel ? " [K]" : "");
	outbuf__puts(out, top->config->hide_user ? " [U]" : "");
}

static const struct key_help help[] = {
	{ "f", "freeze the profile, or go on" },
	{ "z", "show only new samples, or let old ones fade" },
	{ "K U", "leave out new samples in the kernel, in user space" },
	{},
};

static bool handle_key(struct browser_host *host, struct browser *browser __maybe_unused, int key)
{
	return top__handle_key(container_of(host, struct top_browser, host)->top, key);
}

struct error *top__browse(struct top *top, struct top_view *view, struct screen *screen)
{
	struct top_browser self = {
		.host = { .annotate = &view->annotate,
			  .print_state = print_state,
			  .handle_key = handle_key,
			  .help = help },
		.ticker = { tick, TOP_POLL_MSEC },
		.top = top,
	};

	TRY(screen__start(screen));
	browser__init(&self.browser, screen, &self.host, &top->profile, &view->table, TRISTATE_UNSET);
	self.browser.config.max_entries = view->max_entries;
	screen->ticker = &self.ticker;
	browser__run(&self.browser);
	screen->ticker = NULL;
	browser__exit(&self.browser);
	screen__stop(screen);
	return NULL;
}
