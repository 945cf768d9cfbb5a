// SPDX-License-Identifier: GPL-2.0
#include "lib/color.h"

#include <math.h>

#include "lib/file.h"
#include "lib/text.h"

struct error *option__color_mode(void *field, const char *arg, bool negated)
{
	static const char *const names[] = { "auto", "always", "never", NULL };
	enum color_mode *mode = field;
	bool is_on;
	int index;

	if (!arg) {
		*mode = negated ? COLOR_MODE_NEVER : COLOR_MODE_ALWAYS;
	} else if (text__to_bool(arg, &is_on)) {
		*mode = is_on ? COLOR_MODE_AUTO : COLOR_MODE_NEVER;
	} else {
		TRY(option__choose(arg, names, "color mode", &index));
		*mode = COLOR_MODE_AUTO + index;
	}
	return NULL;
}

bool color__is_unwanted(void)
{
	return *(getenv("NO_COLOR") ?: "");
}

bool color_mode__applies(enum color_mode mode, int fd)
{
	if (mode == COLOR_MODE_ALWAYS || mode == COLOR_MODE_NEVER)
		return mode == COLOR_MODE_ALWAYS;
	return !color__is_unwanted() && file__is_capable_terminal(fd);
}

void outbuf__choose_colors(struct outbuf *out, enum color_mode mode)
{
	/* Under a pager the descriptor is a pipe, so this must come before the first write. */
	if (mode != COLOR_MODE_UNSET)
		out->has_colors = color_mode__applies(mode, out->has_fd ? out->fd : -1);
}

enum color color__of_percent(double percent)
{
	if (fabs(percent) >= 5)
		return COLOR_RED;
	return fabs(percent) >= 0.5 ? COLOR_GREEN : COLOR_NONE;
}

void outbuf__switch_color(struct outbuf *out, enum color color)
{
	static const char *const sequences[] = {
		[COLOR_NONE] = "\033[m",     [COLOR_RED] = "\033[31m",	[COLOR_GREEN] = "\033[32m",
		[COLOR_YELLOW] = "\033[33m", [COLOR_BLUE] = "\033[34m", [COLOR_MAGENTA] = "\033[35m",
		[COLOR_CYAN] = "\033[36m",   [COLOR_BOLD] = "\033[1m",	[COLOR_DIM] = "\033[2m",
		[COLOR_ON_RED] = "\033[41m",
	};

	outbuf__puts(out, sequences[color]);
	out->nr_invisible += strlen(sequences[color]);
}
