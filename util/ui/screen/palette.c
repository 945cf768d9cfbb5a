// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/palette.h"

#include "lib/text.h"

static struct error *choose_color(const char *arg, const char **color)
{
	static const char *const names[] = {
		"default", "black",	 "red",		  "green",	"brown",     "blue",
		"magenta", "cyan",	 "lightgray",	  "gray",	"brightred", "brightgreen",
		"yellow",  "brightblue", "brightmagenta", "brightcyan", "white",     NULL,
	};
	int index;

	TRY(option__choose(arg, names, "color", &index));
	*color = names[index];
	return NULL;
}

static struct error *parse_pair(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec names __cleanup(string_vec__exit) = {};
	struct color_pair *pair = field;

	text__split(arg, ",", &names);
	if (names.nr != 1 && names.nr != 2)
		return error__new("'%s' is not a foreground and a background, such as 'red, default'", arg);
	TRY(choose_color(names.at[0], &pair->foreground));
	return choose_color(names.nr == 2 ? names.at[1] : "default", &pair->background);
}

#define OPTION_STRUCT struct palette
const struct option palette_settings[] = {
	SETTING_CALLBACK("colors.top", of[STYLE_HOT], parse_pair),
	SETTING_CALLBACK("colors.medium", of[STYLE_WARM], parse_pair),
	SETTING_CALLBACK("colors.normal", of[STYLE_NORMAL], parse_pair),
	SETTING_CALLBACK("colors.selected", of[STYLE_SELECTED], parse_pair),
	SETTING_CALLBACK("colors.jump_arrows", of[STYLE_ACCENT], parse_pair),
	SETTING_CALLBACK("colors.addr", of[STYLE_DIM], parse_pair),
	SETTING_CALLBACK("colors.root", of[STYLE_BAR], parse_pair),
	OPT_END(),
};
