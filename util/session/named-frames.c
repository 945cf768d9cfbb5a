// SPDX-License-Identifier: GPL-2.0
#include "util/session/named-frames.h"

struct named_frames frames__name(struct frames *frames, u32 frame, struct naming naming)
{
	u32 location = frames__frame(frames, frame)->location;
	struct named_frames names = { .nr = 1, .symbol = frames__symbol(frames, location), .naming = naming };
	const struct source_chain *chain;

	if (naming__detail(naming) == DETAIL_SYMBOL)
		return names;

	chain = frames__source(frames, location, naming__detail(naming));
	if (chain && chain->nr) {
		names.chain = chain;
		names.nr = naming.inlines ? chain->nr : 1;
	}
	return names;
}

static struct named_frame named_frames__with_line(const struct named_frames *names, struct named_frame named,
						  u32 level)
{
	if (names->naming.lines) {
		named.file = names->chain->at[level].file;
		named.line = names->chain->at[level].line;
	}
	return named;
}

/* The function that holds the code, with either its own line or that of the instruction. */
static struct named_frame named_frames__outermost(const struct named_frames *names, bool has_own_line)
{
	const struct source_chain *chain = names->chain;
	struct named_frame named = { .name = names->symbol ? names->symbol->name : NULL };

	if (!chain)
		return named;
	if (!names->symbol && names->naming.names_from_debug_info)
		named.name = chain->at[chain->nr - 1].function;
	return named_frames__with_line(names, named, has_own_line ? chain->nr - 1 : 0);
}

struct named_frame named_frames__collapse(const struct named_frames *names)
{
	return named_frames__outermost(names, names->naming.outermost_line);
}

struct named_frame named_frames__at(const struct named_frames *names, u32 level)
{
	if (level + 1 < names->nr) {
		struct named_frame inlined = { .name = names->chain->at[level].function,
					       .declared_line = names->chain->at[level].declared_line,
					       .is_inlined = true };

		return named_frames__with_line(names, inlined, level);
	}
	return named_frames__outermost(names, names->naming.inlines || names->naming.outermost_line);
}
