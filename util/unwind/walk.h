/* SPDX-License-Identifier: GPL-2.0 */
/* Our own unwinder: applies cached rules, and falls back on the frame pointer where there are none. */
#pragma once

#include "util/unwind/rules.h"

/* What one walk reads and fills. */
struct walk {
	struct unwind_state state;
	struct frames *frames;
	struct maps *maps;
	u32_vec *ids;
	size_t max_frames;
};

/* Appends the frame at the state's pc, and returns it. */
static inline const struct frame *walk__push(struct walk *walk, enum frame_kind kind)
{
	u32 id = frames__intern(walk->frames, walk->maps, walk->state.regs[walk->state.arch->pc],
				PERF_RECORD_MISC_USER, kind);

	vec__push(walk->ids, id);
	return frames__frame(walk->frames, id);
}

/* A signal handler returns to the first instruction of a trampoline, which no call precedes. */
static inline void walk__mark_trampoline(struct walk *walk)
{
	walk->ids->nr--;
	walk__push(walk, FRAME_EXACT);
}

enum stack_end walk__by_rules(struct walk *walk, struct rules *rules);
