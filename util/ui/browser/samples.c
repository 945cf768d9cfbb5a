// SPDX-License-Identifier: GPL-2.0
/* report --samples: a menu of an entry's single samples, each of which opens what perf script shows around
 * it. */
#include "util/ui/browser/parts.h"
#include "util/ui/script/script.h"

#define DEFAULT_CONTEXT NSEC_PER_MSEC

static struct error *print_context(const struct browser *browser, const struct pick *pick, struct outbuf *out)
{
	u64 reach = browser->profile->config->pick_context ?: DEFAULT_CONTEXT;
	struct script_config script __cleanup(script_config__exit) = {};
	struct session_config config = *browser->host->session;
	struct outbuf range __outbuf = {};
	struct session *session __cleanup(session__putp) = NULL;

	if (!browser->host->reader->size)
		return error__new("a pipe cannot be read again");
	outbuf__seconds(&range, pick->time - min(pick->time, reach), 0, 9);
	outbuf__putc(&range, ',');
	outbuf__seconds(&range, pick->time + reach, 0, 9);
	config.time = outbuf__str(&range);
	vec__push(&script.filter.tids, (u32)pick->tid);
	TRY(session__open(&config, NULL, &session));
	TRY(script__run(&script, NULL, session, out));
	for (size_t i = 0; i < out->len; i++)
		out->data[i] = (char)(out->data[i] == '\t' ? ' ' : out->data[i]);
	return NULL;
}

void browser__show_samples(struct browser *browser)
{
	const struct outline_row *row = browser__row(browser);
	string_vec items __cleanup(string_vec__exit) = {};
	pick_vec picks __cleanup(vec__exit) = {};

	if (row)
		hists__list_picks(&browser->shown.hists, row->entry, &picks);
	if (!picks.nr) {
		screen__flash(browser->view.screen,
			      "That needs report --samples, and a row with samples of its own.");
		return;
	}
	vec__for_each(pick, &picks) {
		struct outbuf item = {};

		outbuf__seconds(&item, pick->time, 0, 6);
		outbuf__printf(&item, ": thread %d", pick->tid);
		if (pick->cpu >= 0)
			outbuf__printf(&item, " on CPU %d", pick->cpu);
		vec__push(&items, outbuf__detach(&item));
	}
	for (int choice = 0; (choice = popup__menu(&browser->view, "Samples", (const char *const *)items.at,
						   items.nr, choice)) >= 0;) {
		struct outbuf text __outbuf = {};
		struct error *err = print_context(browser, &picks.at[choice], &text);

		if (err)
			popup__error(&browser->view, err);
		else
			popup__message(&browser->view, items.at[choice], outbuf__str(&text));
	}
}
