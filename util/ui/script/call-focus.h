/* SPDX-License-Identifier: GPL-2.0 */
/* --graph-function: of a hardware trace, only the calls of some functions, with all that happens in them. */
#pragma once

#include "util/session/filter.h"

/* Set `functions`, and leave the rest zero. */
struct call_focus {
	const string_vec *functions;
	u32_vec levels; /* by the thread's serial: the depth of the call that it is in, plus 1; or 0 */
};

/* Call it for each sample, in time order. */
bool call_focus__hides(struct call_focus *focus, struct session *session,
		       const struct resolved_sample *resolved);
