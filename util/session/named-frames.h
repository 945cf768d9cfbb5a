/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Named frames.
 *
 * A frame of util/machine/frames.h is only an address. The user is shown functions, and one address can stand
 * for several: the function that holds the code, and those that the compiler inlined into it at that point.
 * Each of them is a *named frame*. Every reader and exporter takes its names from here, so that they all show
 * the same stacks.
 *
 *	struct named_frames names = frames__name(frames, frame, naming);
 *
 *	for (u32 level = 0; level < names.nr; level++)
 *		puts(named_frames__at(&names, level).name ?: "[unknown]");
 *
 * This layer keeps no state. The lookups are remembered in the `struct frames` that it is given, so threads
 * that each own one need no lock here. The strings belong to the objects, and last as long as those.
 */
#pragma once

#include "util/machine/frames.h"

/* What a caller wants of a frame. All zero asks for the symbol alone. */
struct naming {
	bool inlines; /* each inlined function is a named frame of its own */
	bool lines;   /* look up files and lines */

	/*
	 * Without `inlines`, a frame has the line of its instruction, which may lie in an inlined function.
	 * With this it has the line in the function that is named, from which the others were called.
	 */
	bool outermost_line;

	/* Code without a symbol takes its name from the debug information, if that was looked up. */
	bool names_from_debug_info;
};

struct named_frame {
	const char *name; /* demangled; NULL if unknown */
	const char *file; /* the whole path; NULL if unknown, or if lines were not asked for */
	u32 line;
	u32 declared_line; /* with the name, it identifies an inlined function */
	bool is_inlined;
};

/* The named frames of one frame. There is always at least one. */
struct named_frames {
	u32 nr;
	const struct symbol *symbol; /* the one that holds the code, or NULL */

	/* Read these through the functions below. */
	const struct source_chain *chain;
	struct naming naming;
};

/* How much has to be looked up, for a tool's `detail` and for frames__resolve_all(). */
static inline enum detail naming__detail(struct naming naming)
{
	if (naming.lines)
		return DETAIL_LINES;
	return naming.inlines ? DETAIL_INLINES : DETAIL_SYMBOL;
}

struct named_frames frames__name(struct frames *frames, u32 frame, struct naming naming);

/* Level 0 is the innermost inlined function, and the last level is the function that holds the code. */
struct named_frame named_frames__at(const struct named_frames *names, u32 level);

/* The one named frame that there would be without `inlines`. */
struct named_frame named_frames__collapse(const struct named_frames *names);
