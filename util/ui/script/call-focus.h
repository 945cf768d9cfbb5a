/* SPDX-License-Identifier: GPL-2.0 */
/* --graph-function: of a hardware trace, only the calls of some functions, with all that happens in them. */
#pragma once

#include "util/session/filter.h"

struct call_focus {
	struct sample_filter filter;
	const string_vec *functions;
	u32_vec levels; /* by the thread's serial: the depth of the call that it is in, plus 1; or 0 */
};

/* Makes it the next of the tool's filters. The caller frees `levels`. */
void call_focus__attach(struct call_focus *focus, const string_vec *functions, struct tool *tool);
