// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/readings.h"

#include "lib/text.h"
#include "util/ui/screen/progress.h"
#include "util/ui/stdio/wait-times.h"

static void reading__delete(struct reading *reading)
{
	if (reading) {
		profile__exit(&reading->profile);
		session__put(reading->session);
	}
	free(reading);
}

DEFINE_CLEANUP(struct reading, reading__delete)

/* It has no log: the first session has said what is wrong with the recording. */
static struct error *readings__open(const struct readings *readings, struct session **session)
{
	if (!readings->session->reader->size || text__equals(readings->session->reader->path, "-"))
		return error__hint(
			error__new(
				"that needs the recording again, and it came through standard input or a pipe"),
			"Give --wall, --waits or --own-code from the start.");
	return session__open(readings->session->config, NULL, session);
}

static struct error *readings__find(struct readings *readings, bool wall, bool own_code,
				    struct screen *screen, struct profile **profile)
{
	const struct hist_config *first = readings->first->config;
	struct reading **kept = &readings->others[wall][own_code];
	struct reading *reading __cleanup(reading__deletep) = NULL;

	*profile = readings->first;
	if (wall == first->wall && own_code == first->own_code.is_set)
		return NULL;
	if (!*kept) {
		reading = xnew(struct reading);
		reading->config = *first;
		reading->config.wall = wall;
		reading->config.own_code.is_set = own_code;
		TRY(readings__open(readings, &reading->session));
		TRY(profile__open(&reading->profile, &reading->config, reading->session));
		reading->session->log = reading->profile.log = &screen->log;
		TRY(session__run_on_screen(reading->session, &reading->profile.tool, screen));
		profile__finish(&reading->profile);
		*kept = take(reading);
	}
	*profile = &(*kept)->profile;
	return NULL;
}

static struct error *switch_reading(struct readings *readings, struct browser *browser, int key)
{
	const struct hist_config *shown = browser->profile->config;
	struct profile *profile;

	TRY(readings__find(readings, shown->wall ^ (key == 'w'), shown->own_code.is_set ^ (key == 'u'),
			   browser->view.screen, &profile));
	browser__adopt(browser, profile);
	return NULL;
}

static struct error *show_waits(const struct readings *readings, struct browser *browser)
{
	const struct table_config table = { .percent_limit = browser->config.table.percent_limit };
	struct session *session __cleanup(session__putp) = NULL;
	struct outbuf text __outbuf = {};

	TRY(readings__open(readings, &session));
	TRY(session__print_waits(session, browser->profile->config, &table, &text));
	popup__lines(&browser->view, "All waits, whatever the zoom", outbuf__str(&text));
	return NULL;
}

static bool handle_key(struct browser_host *host, struct browser *browser, int key)
{
	struct readings *readings = container_of(host, struct readings, host);
	struct error *err;

	if (key != 'w' && key != 'u' && key != 'W')
		return false;
	err = key == 'W' ? show_waits(readings, browser) : switch_reading(readings, browser, key);
	popup__error(&browser->view, err == &error__finished ? NULL : err);
	return true;
}

void readings__init(struct readings *readings, const struct session *session, struct profile *first,
		    const struct annotate_config *annotate)
{
	static const struct key_help help[] = {
		{ "u", "only your own code, or all of it" },
		{ "w W", "wall-clock time, or each event; how long the waits took" },
		{},
	};

	*readings = (struct readings){
		.host = { .reader = session->reader,
			  .annotate = annotate,
			  .handle_key = handle_key,
			  .help = help },
		.session = session,
		.first = first,
	};
}

void readings__exit(struct readings *readings)
{
	for (int wall = 0; wall < 2; wall++) {
		reading__delete(readings->others[wall][false]);
		reading__delete(readings->others[wall][true]);
	}
}
