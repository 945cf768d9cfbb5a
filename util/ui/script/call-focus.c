// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/call-focus.h"

static bool call_focus__drops(struct sample_filter *filter, const struct resolved_sample *resolved)
{
	struct call_focus *focus = container_of(filter, struct call_focus, filter);
	const struct traced *traced = resolved->traced;
	u32 *level = vec__slot(&focus->levels, resolved->task->serial), target;
	bool calls, returns;

	if (!traced || !traced->flags)
		return !*level;
	calls = traced->flags & BRANCH_CALL;
	returns = traced->flags & BRANCH_RETURN;

	/* The return itself may not be among the samples, so it is the depth before the branch that tells. */
	if (*level && traced->depth + returns + 1 >= *level + calls)
		return false;
	*level = 0;
	if (!calls)
		return true;

	target = resolved_sample__frame_at(resolved, resolved->sample->addr);
	if (symbol__is_among(
		    frames__symbol(resolved->frames, frames__frame(resolved->frames, target)->location),
		    focus->functions))
		*level = traced->depth + 1;
	return !*level;
}

void call_focus__attach(struct call_focus *focus, const string_vec *functions, struct tool *tool)
{
	*focus = (struct call_focus){ .filter.drops = call_focus__drops, .functions = functions };
	tool__add_filter(tool, &focus->filter);
}
