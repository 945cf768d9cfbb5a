// SPDX-License-Identifier: GPL-2.0
#include "util/session/whole-stack.h"

static bool frames__share_function(struct frames *frames, u32 a, u32 b)
{
	u32 first = frames__frame(frames, a)->location, second = frames__frame(frames, b)->location;
	const struct symbol *symbol;

	if (a == b || (first == second && first != NO_LOCATION))
		return true;
	symbol = frames__symbol(frames, first);
	return symbol && symbol == frames__symbol(frames, second);
}

u32 frames__whole_stack(struct frames *frames, u32 stack, u32 leaf)
{
	if (stack != EMPTY_STACK && frames__share_function(frames, frames__innermost(frames, stack), leaf))
		return stack;
	return frames__intern_node(frames, stack, leaf);
}
