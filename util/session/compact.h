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

/* Warns of short stacks and missing names, as session__conclude() would. The counting then starts afresh. */
void session__tell_diagnosis(struct session *session);
void session__forget_diagnosis(struct session *session);
