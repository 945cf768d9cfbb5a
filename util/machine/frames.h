/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Interned addresses and stacks.
 *
 * A recording has millions of frames, but only thousands of different ones. So each gets a small integer when
 * it is first seen, and everything else is done once for each of those. Ids count up in the order of first
 * appearance, so they can index a tool's own vectors.
 *
 * A *location* is an offset in an object, whichever process maps it; symbols, lines and unwind rules belong
 * to locations. A *frame* is an address in one mapping. A *stack* is a node in a tree of frames whose root is
 * the outermost caller.
 */
#pragma once

#include "lib/prefix-tree.h"
#include "util/machine/maps.h"

#define NO_LOCATION 0 /* of an address at which nothing is mapped */
#define NO_FRAME 0
#define EMPTY_STACK PREFIX_TREE_ROOT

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

/* Each remembers the map of one stretch of addresses, so that few frames need a search. */
#define NR_MAP_MEMOS 256
#define MAP_MEMO_SHIFT 16

/* A frame that was interned lately. Finding it again takes one cache line, and no search for its map. */
struct recent_frame {
	u64 address;
	u64 context; /* the version of the address space, the cpumode and the kind */
	u32 id;
	u32 shortcut[3]; /* the unwinder's way to the caller; zeroed when the entry is filled */
};

#define RECENT_FRAMES_BITS 14

/* Interning can move the three vectors. One thread at a time may use a table. */
struct frames {
	VEC(struct location) locations;
	VEC(struct frame) frames;
	struct prefix_tree stacks; /* of frames, from the outermost caller on */
	struct hashidx location_index, frame_index;
	u32_vec last_path; /* the stacks that led to the one interned last, outermost first */
	u32 generation;	   /* changes when the frames and stacks are given new ids */
	struct map_memo map_memos[NR_MAP_MEMOS];
	struct recent_frame *recent; /* by a hash of the address */

	/* What to start loading for a new location. */
	enum { PREFETCH_NOTHING, PREFETCH_OBJECT, PREFETCH_LOOKUP } prefetch;
	enum detail prefetch_detail;
};

void frames__init(struct frames *frames);
void frames__exit(struct frames *frames);

/* Drops the frames and stacks, and keeps the locations: there are no more of those than there is code. */
void frames__forget(struct frames *frames);

static inline u64 frame__code_address(u64 address, enum frame_kind kind)
{
	return address - (kind != FRAME_EXACT);
}

/* These three serve frames__intern(), which runs for every frame of every sample. */
static inline struct recent_frame *frames__recent(const struct frames *frames, u64 address)
{
	return &frames->recent[hash__to_bits(address, RECENT_FRAMES_BITS)];
}

u32 frames__search(struct frames *frames, const struct maps *maps, u64 address, u8 cpumode,
		   enum frame_kind kind);

/* The entry lasts until the next frame is interned. */
static inline struct recent_frame *frames__intern_recent(struct frames *frames, const struct maps *maps,
							 u64 address, u8 cpumode, enum frame_kind kind)
{
	struct recent_frame *recent = frames__recent(frames, address);
	u64 context = (maps ? maps->version : 0) << 16 | (u64)cpumode << 8 | (kind + 1);

	if (unlikely(recent->address != address || recent->context != context)) {
		recent->id = frames__search(frames, maps, address, cpumode, kind);
		recent->address = address;
		recent->context = context;
		memset(recent->shortcut, 0, sizeof(recent->shortcut));
	}
	return recent;
}

/* `maps` may be NULL, for an address in no known space. */
static inline u32 frames__intern(struct frames *frames, const struct maps *maps, u64 address, u8 cpumode,
				 enum frame_kind kind)
{
	return frames__intern_recent(frames, maps, address, cpumode, kind)->id;
}

/* Says that the address will be interned soon. */
static inline void frames__expect(const struct frames *frames, u64 address)
{
	__builtin_prefetch(frames__recent(frames, address));
}

/* For a frame whose map is known already. */
u32 frames__intern_mapped(struct frames *frames, struct frame frame);

/* For an address that comes without a cpumode, such as a branch's end or a data address. */
u32 frames__intern_anywhere(struct frames *frames, const struct maps *kernel_maps,
			    const struct maps *user_maps, u64 address);

/* The stack in which `caller` calls `frame`. */
static inline u32 frames__intern_node(struct frames *frames, u32 caller, u32 frame)
{
	return prefix_tree__child(&frames->stacks, caller, frame);
}

/* The innermost frame of a stack. */
static inline u32 frames__innermost(const struct frames *frames, u32 stack)
{
	return frames->stacks.nodes.at[stack].key;
}

/* The stack without that frame. Its id is lower. */
static inline u32 frames__callers(const struct frames *frames, u32 stack)
{
	return frames->stacks.nodes.at[stack].parent;
}

static inline u32 frames__nr_stacks(const struct frames *frames)
{
	return frames->stacks.nodes.nr;
}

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
	     id##_node != EMPTY_STACK && (id = frames__innermost(table, id##_node), true); \
	     id##_node = frames__callers(table, id##_node))

/* Each takes the id of a location, looks it up on first use, and returns NULL if nothing is known. */
const struct symbol *frames__symbol(struct frames *frames, u32 id);
const struct source_chain *frames__source(struct frames *frames, u32 id, enum detail detail);

/* Looks up every location so far, on all the cores. Faster than one by one, with the same results. */
void frames__resolve_all(struct frames *frames, enum detail detail);
