// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/call-focus.h"

bool call_focus__hides(struct call_focus *focus, struct session *session,
		       const struct resolved_sample *resolved)
{
	const struct traced *traced = resolved->traced;
	u32 *level = vec__slot(&focus->levels, resolved->thread->serial), target;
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

	target = session__frame_at(session, resolved->thread, resolved->sample->addr);
	if (symbol__is_among(
		    frames__symbol(&session->frames, frames__frame(&session->frames, target)->location),
		    focus->functions))
		*level = traced->depth + 1;
	return !*level;
}
