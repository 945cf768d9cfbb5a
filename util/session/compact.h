/* SPDX-License-Identifier: GPL-2.0 */
/* What a session needs if it is to run without end. Call these after session__sync(). */
#pragma once

#include "util/session/session.h"

/* From old ids to new ones. An id that was not kept maps to 0. A zeroed one keeps nothing. */
struct renumbering {
	u32_vec frames, stacks;
};

void renumbering__keep(struct renumbering *renumbering, const struct frames *frames, u32 frame, u32 stack);
void renumbering__exit(struct renumbering *renumbering);

/*
 * Drops every frame and stack that was not kept, and with them the mappings of processes that are gone.
 * Locations stay, with their symbols and unwinding rules: there are no more of them than there is code.
 */
void session__compact(struct session *session, struct renumbering *renumbering);

/*
 * The same, and then forgets the locations, and whatever the machine no longer uses. Call it when
 * machine__is_due_to_forget(). For `old_names`, see machine__forget_unused(). A tool must keep no id or name
 * of an object, and no symbol, across it. `renumbering` may be NULL, to keep no frames.
 */
void session__forget_unused(struct session *session, struct renumbering *renumbering,
			    struct strpool *old_names);

/* Warns of short stacks and missing names, as session__conclude() would. The counting then starts afresh. */
void session__tell_diagnosis(struct session *session);
void session__forget_diagnosis(struct session *session);
