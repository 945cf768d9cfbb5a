/* SPDX-License-Identifier: GPL-2.0 */
/* Our own unwinder: applies cached rules, and falls back on the frame pointer where there are none. */
#pragma once

#include <sys/mman.h>

#include "util/unwind/rules.h"

/*
 * Where the last walk found return addresses. A walk learns where to read from what it has just read, and
 * so would wait for memory at every frame; but most frames lie where they lay a moment ago.
 */
struct return_slots {
	u64 addresses[128];
	u32 nr;
};

/* What one walk reads and fills. */
struct walk {
	struct unwind_state state;
	struct return_slots *slots;
	struct frames *frames;
	const struct maps *maps;
	u32_vec *ids;
	size_t max_frames;
	const struct sample *sample;
	bool has_inferred;	    /* a caller was found by reading instructions */
	struct unwind_guide *guide; /* or NULL */
	bool ignores_shortcuts;	    /* and so knows every register at every frame */
};

/* Appends a frame, and returns it. */
static inline const struct frame *walk__push_at(struct walk *walk, u64 address, enum frame_kind kind)
{
	u32 id = frames__intern(walk->frames, walk->maps, address, PERF_RECORD_MISC_USER, kind);

	vec__push(walk->ids, id);
	return frames__frame(walk->frames, id);
}

static inline const struct frame *walk__push(struct walk *walk, enum frame_kind kind)
{
	return walk__push_at(walk, walk->state.regs[walk->state.arch->pc], kind);
}

/* A signal handler returns to the first instruction of a trampoline, which no call precedes. */
static inline void walk__mark_trampoline(struct walk *walk)
{
	walk->ids->nr--;
	walk__push(walk, FRAME_EXACT);
}

static inline bool walk__has_code_at(const struct walk *walk, u64 address)
{
	const struct map *map = maps__find(walk->maps, address);

	return map && (map->prot & PROT_EXEC);
}

/* Steps out of a PLT stub, which has no frame of its own. */
bool walk__leave_stub(struct walk *walk);

enum stack_end walk__by_rules(struct walk *walk, struct rules *rules);
