// SPDX-License-Identifier: GPL-2.0
#include "util/session/toggle.h"

#include "lib/text.h"

#define OPTION_STRUCT struct toggle_config
const struct option toggle_options[] = {
	OPT_STRING(0, "switch-on", on, "event", "use only the samples after one of this event"),
	OPT_STRING(0, "switch-off", off, "event", "drop the samples after one of this event"),
	OPT_BOOL(0, "show-on-off-events", shows_switches, "keep the samples that switch on and off"),
	OPT_END(),
};

static struct error *find_event(const struct evlist *evlist, const char *name, const struct evsel **found)
{
	struct outbuf names __outbuf = {};

	if (!name)
		return NULL;
	evlist__for_each(evsel, evlist) {
		if (text__equals(evsel->name, name)) {
			*found = evsel;
			return NULL;
		}
		outbuf__printf(&names, "%s%s", names.len ? ", " : "", evsel->name);
	}
	return error__hint(error__new("there is no event '%s'", name), "The events are: %s.",
			   outbuf__str(&names));
}

struct error *toggle__init(struct toggle *toggle, const struct toggle_config *config,
			   const struct evlist *evlist)
{
	*toggle = (struct toggle){ .shows_switches = config->shows_switches, .is_closed = config->on };
	TRY(error__prefix(find_event(evlist, config->on, &toggle->on), "--switch-on"));
	return error__prefix(find_event(evlist, config->off, &toggle->off), "--switch-off");
}

static bool toggle__drops_sample(struct sample_filter *filter, const struct resolved_sample *resolved)
{
	return toggle__drops(container_of(filter, struct toggle, filter), resolved->sample->evsel);
}

void toggle__attach(struct toggle *toggle, struct tool *tool)
{
	toggle->filter = (struct sample_filter){ .drops = toggle__drops_sample };
	if (toggle->on || toggle->off)
		tool__add_filter(tool, &toggle->filter);
}
