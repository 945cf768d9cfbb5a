/* SPDX-License-Identifier: GPL-2.0 */
/* Colours in printed text. A printer always asks for them, and a buffer without `has_colors` drops them. */
#pragma once

#include "lib/options.h"

enum color {
	COLOR_NONE,
	COLOR_RED,
	COLOR_GREEN,
	COLOR_YELLOW,
	COLOR_BLUE,
	COLOR_MAGENTA,
	COLOR_CYAN,
	COLOR_BOLD,
	COLOR_DIM,
	COLOR_ON_RED,
};

enum color_mode { COLOR_MODE_UNSET, COLOR_MODE_AUTO, COLOR_MODE_ALWAYS, COLOR_MODE_NEVER };

/* always, never or auto; a boolean stands for auto or never, and no value for always. */
option_parser option__color_mode;

#define OPT_COLOR_MODE(long_name, field)                                                     \
	OPTION_ROW(0, long_name, OPTION_OFFSET(field, enum color_mode), OPTION_ARG_OPTIONAL, \
		   "always|never|auto", "when to color the text (default: auto)", option__color_mode, true)

/* Whether NO_COLOR is set, and not empty. */
bool color__is_unwanted(void);

/* Unless told always or never: whether `fd` is a terminal that is not dumb, and colours are not unwanted. */
bool color_mode__applies(enum color_mode mode, int fd);

/* Applies a command's option. One that was not given changes nothing. */
void outbuf__choose_colors(struct outbuf *out, enum color_mode mode);

/* Red from 5%, and green from 0.5%, in either direction. */
enum color color__of_percent(double percent);

void outbuf__switch_color(struct outbuf *out, enum color color);

/* These two go around the text, with the same colour. For COLOR_NONE they put nothing. */
static inline void outbuf__begin_color(struct outbuf *out, enum color color)
{
	if (out->has_colors && color)
		outbuf__switch_color(out, color);
}

static inline void outbuf__end_color(struct outbuf *out, enum color color)
{
	if (out->has_colors && color)
		outbuf__switch_color(out, COLOR_NONE);
}
