// SPDX-License-Identifier: GPL-2.0
#include "util/ui/config/preferences.h"

#include "lib/text.h"

#define DEFAULT_PAGER "if command -v less >/dev/null; then less -R; else cat; fi"

#define OPTION_STRUCT struct preferences
static const struct option settings[] = {
	SETTING_STRING("core.pager", pager),
	SETTING_CALLBACK("color.ui", color_mode, option__color_mode),
	SETTING_STRING("buildid.dir", buildid_dir),
	OPT_INCLUDE(palette, struct palette, palette_settings),
	OPT_END(),
};

/* A boolean, or a pager of this command's own. */
static struct error *parse_command_pager(void *field, const char *arg, bool negated __maybe_unused)
{
	struct preferences *preferences = container_of(field, struct preferences, wants_pager);
	bool is_on = true;

	if (!text__to_bool(arg, &is_on))
		preferences->own_pager = arg;
	return option__tristate(field, NULL, !is_on);
}

struct error *preferences__read(struct preferences *preferences, struct config *config, const char *command)
{
	char *key __free = xasprintf("pager.%s", command);
	const struct option own_settings[] = {
		SETTING_CALLBACK(key, wants_pager, parse_command_pager),
		OPT_END(),
	};

	TRY(options__configure(settings, config, preferences));
	return options__configure(own_settings, config, preferences);
}

const char *preferences__pager(const struct preferences *preferences, enum tristate request)
{
	const char *pager = getenv("PERF_PAGER")	   ?:
				    preferences->own_pager ?:
				    preferences->pager	   ?:
				    getenv("PAGER")	   ?:
							     DEFAULT_PAGER;

	if (!tristate__or(request, tristate__or(preferences->wants_pager, true)) || !*pager ||
	    text__equals(pager, "cat"))
		return NULL;
	/* A LESS of the user's own may lack the option that lets colours through. */
	return text__equals(pager, "less") ? "less -R" : pager;
}

char *preferences__buildid_dir(const struct preferences *preferences)
{
	const char *directory = preferences->buildid_dir, *home = getenv("HOME");

	if (!directory)
		return NULL;
	if (home && (text__equals(directory, "~") || text__starts_with(directory, "~/")))
		return xasprintf("%s%s", home, directory + 1);
	return xstrdup(directory);
}
