// SPDX-License-Identifier: GPL-2.0
#include "util/session/compact.h"

#include "util/session/state.h"

/* Until session__compact() numbers them, kept ids are only marked. */
#define KEPT 1

void renumbering__keep(struct renumbering *renumbering, const struct frames *frames, u32 frame, u32 stack)
{
	*vec__slot(&renumbering->frames, frame) = KEPT;
	for (; stack != EMPTY_STACK && !*vec__slot(&renumbering->stacks, stack);
	     stack = frames__callers(frames, stack)) {
		renumbering->stacks.at[stack] = KEPT;
		*vec__slot(&renumbering->frames, frames__innermost(frames, stack)) = KEPT;
	}
}

void renumbering__exit(struct renumbering *renumbering)
{
	vec__exit(&renumbering->frames);
	vec__exit(&renumbering->stacks);
}

void session__compact(struct session *session, struct renumbering *renumbering)
{
	struct frames *frames = &session->frames;
	struct frames old __cleanup(frames__exit) = {};
	u32 *new_frames, *new_stacks;

	session__forget_diagnosis(session);
	session__forget_workers_frames(session);
	swap(old.frames, frames->frames);
	swap(old.stacks, frames->stacks);
	frames__forget(frames);

	vec__slot(&renumbering->frames, old.frames.nr);
	vec__slot(&renumbering->stacks, frames__nr_stacks(&old));
	new_frames = renumbering->frames.at;
	new_stacks = renumbering->stacks.at;
	new_frames[NO_FRAME] = NO_FRAME;
	for (u32 id = NO_FRAME + 1; id < old.frames.nr; id++) {
		if (new_frames[id])
			new_frames[id] = frames__intern_mapped(frames, old.frames.at[id]);
	}
	for (u32 id = EMPTY_STACK + 1; id < frames__nr_stacks(&old); id++) {
		if (new_stacks[id])
			new_stacks[id] = frames__intern_node(frames, new_stacks[frames__callers(&old, id)],
							     new_frames[frames__innermost(&old, id)]);
	}
}

void session__forget_unused(struct session *session, struct renumbering *renumbering,
			    struct strpool *old_names)
{
	struct renumbering nothing __cleanup(renumbering__exit) = {};
	struct session_state *state = session->state;
	struct frames *frames = &session->frames;

	session__delete_workers(session);
	rule_store__exit(&state->rules);
	state->rules = (struct rule_store){};

	/* The frames that are kept get new locations. */
	frames->locations.nr = NO_LOCATION + 1;
	hashidx__exit(&frames->location_index);
	session__compact(session, renumbering ?: &nothing);

	/* A sample that waits for its callchain has its thread's name. */
	machine__forget_unused(session->machine, state->deferred.nr ? NULL : old_names);
}

void session__tell_diagnosis(struct session *session)
{
	diagnosis__tell(&session->state->diagnosis, &session->frames,
			maps__next(session->machine->kernel_maps, 0), session->log);
	session__forget_diagnosis(session);
}

void session__forget_diagnosis(struct session *session)
{
	diagnosis__exit(&session->state->diagnosis);
}
