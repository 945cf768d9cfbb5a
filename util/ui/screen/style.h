/* SPDX-License-Identifier: GPL-2.0 */
/* How text looks. Without colours, as under NO_COLOR, what matters is bold or reversed instead. */
#pragma once

#include "lib/color.h"

#define NR_FLAME_SHADES 6

enum style {
	STYLE_NORMAL,
	STYLE_BAR, /* the title and the status line */
	STYLE_HEADING,
	STYLE_SELECTED,
	STYLE_HOT,
	STYLE_WARM,
	STYLE_DIM,
	STYLE_ACCENT,
	STYLE_SOURCE,
	STYLE_WARNING,
	STYLE_FLAME_SELECTED,
	STYLE_FLAME_MATCH,
	STYLE_FLAME_CONTEXT,
	STYLE_FLAME_KERNEL,
	STYLE_FLAME_USER = STYLE_FLAME_KERNEL + NR_FLAME_SHADES,
	NR_STYLES = STYLE_FLAME_USER + NR_FLAME_SHADES,
};

static inline enum style style__of_percent(double percent)
{
	enum color color = color__of_percent(percent);

	if (color == COLOR_RED)
		return STYLE_HOT;
	return color == COLOR_GREEN ? STYLE_WARM : STYLE_NORMAL;
}
