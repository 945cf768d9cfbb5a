/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why perf is fast: addresses and stacks are interned, and everything else is done once for each
 * distinct one. Ids count up in the order of first appearance, so they can index a tool's own vectors.
 *
 * A *location* is a place in an object, whichever process maps it. A *frame* is an address in one
 * mapping. A *stack* is a node in a tree of frames whose root is the outermost caller.
 */
#pragma once

#include "lib/hashidx.h"
#include "util/machine/maps.h"

#define NO_LOCATION 0 /* of an address at which nothing is mapped */
#define NO_FRAME 0
#define EMPTY_STACK 0

struct location {
	struct object *object; /* NULL for NO_LOCATION */
	u64 offset;

	/* Read these through frames__symbol() and frames__source(). */
	const struct symbol *symbol;
	const struct source_chain *source;
	s8 known; /* the enum detail looked up so far, or -1 */
};

/* For the two kinds of return address, the location is one byte back: within the call. */
enum frame_kind {
	FRAME_EXACT,   /* a sampled or interrupted instruction */
	FRAME_RETURN,  /* from a recorded callchain */
	FRAME_UNWOUND, /* from a stack dump */
};

struct frame {
	u64 address;
	struct map *map; /* or NULL */
	u32 location;
	u8 cpumode;
	u8 kind;
};

/* The address as upstream shows it, which is within the call only for a frame that was unwound. */
static inline u64 frame__shown_address(const struct frame *frame)
{
	return frame->address - (frame->kind == FRAME_UNWOUND);
}

struct stack_node {
	u32 frame;  /* the innermost */
	u32 caller; /* the stack without that frame; its id is lower */
};

/* Each remembers the map of one stretch of addresses, so that few frames need a search. */
#define NR_MAP_MEMOS 256
#define MAP_MEMO_SHIFT 16

/* Interning can move the three vectors. One thread at a time may use a table. */
struct frames {
	VEC(struct location) locations;
	VEC(struct frame) frames;
	VEC(struct stack_node) stacks;
	struct hashidx location_index, frame_index, stack_index;
	u32_vec last_path; /* the stacks that led to the one interned last, outermost first */
	u32 generation;	   /* changes when the frames and stacks are given new ids */
	struct map_memo map_memos[NR_MAP_MEMOS];

	/* What to start loading for a new location. */
	enum { PREFETCH_NOTHING, PREFETCH_OBJECT, PREFETCH_LOOKUP } prefetch;
	enum detail prefetch_detail;
};

void frames__init(struct frames *frames);
void frames__exit(struct frames *frames);

/* Drops the frames and stacks, and keeps the locations: there are no more of those than there is code. */
void frames__forget(struct frames *frames);

/* These four serve frames__intern(), which runs for every frame of every sample. */
u32 frames__add(struct frames *frames, struct map *map, u64 address, u8 cpumode, enum frame_kind kind);

static inline u64 frame__code_address(u64 address, enum frame_kind kind)
{
	return address - (kind != FRAME_EXACT);
}

static inline u32 frame__hash(const struct map *map, u64 address)
{
	return hash__u64(address + ((u64)(uintptr_t)map << 20));
}

static inline u32 frames__intern_in(struct frames *frames, struct map *map, u64 address, u8 cpumode,
				    enum frame_kind kind)
{
	u32 hash = frame__hash(map, address);

	hashidx__for_each_match(id, &frames->frame_index, hash) {
		const struct frame *known = &frames->frames.at[id];

		if (likely(known->address == address && known->map == map && known->kind == kind &&
			   known->cpumode == cpumode))
			return id;
	}
	return frames__add(frames, map, address, cpumode, kind);
}

/* `maps` may be NULL, for an address in no known space. */
static inline u32 frames__intern(struct frames *frames, const struct maps *maps, u64 address, u8 cpumode,
				 enum frame_kind kind)
{
	u64 code = frame__code_address(address, kind);
	struct map_memo *memo = &frames->map_memos[(code >> MAP_MEMO_SHIFT) % NR_MAP_MEMOS];
	struct map *map = maps ? maps__find_again(maps, code, memo) : NULL;

	return frames__intern_in(frames, map, address, cpumode, kind);
}

/* For a frame whose map is known already. */
u32 frames__intern_mapped(struct frames *frames, struct frame frame);

/* For an address that comes without a cpumode, such as a branch's end or a data address. */
u32 frames__intern_anywhere(struct frames *frames, const struct maps *kernel_maps,
			    const struct maps *user_maps, u64 address);

/* The stack in which `caller` calls `frame`. */
u32 frames__intern_node(struct frames *frames, u32 caller, u32 frame);

/* `ids` lists the innermost frame first. */
u32 frames__intern_stack(struct frames *frames, const u32 *ids, size_t nr);

static inline const struct frame *frames__frame(const struct frames *frames, u32 frame)
{
	return &frames->frames.at[frame];
}

static inline const struct location *frames__location(const struct frames *frames, u32 location)
{
	return &frames->locations.at[location];
}

/* Visits the frame ids of a stack, innermost first. */
#define stack__for_each_frame(id, table, stack)                                            \
	for (u32 id##_node = (stack), id;                                                  \
	     id##_node != EMPTY_STACK && (id = (table)->stacks.at[id##_node].frame, true); \
	     id##_node = (table)->stacks.at[id##_node].caller)

/* Each looks a location up on first use, and returns NULL if nothing is known. */
const struct symbol *frames__symbol(struct frames *frames, u32 location);
const struct source_chain *frames__source(struct frames *frames, u32 location, enum detail detail);

/* Looks up every location so far, on all the cores. Faster than one by one, with the same results. */
void frames__resolve_all(struct frames *frames, enum detail detail);
