// SPDX-License-Identifier: GPL-2.0
#include "util/machine/frames.h"

#include "lib/alloc.h"
#include "lib/text.h"

#define NOTHING_KNOWN (-1)

void frames__init(struct frames *frames)
{
	*frames = (struct frames){};
	vec__push(&frames->locations, (struct location){ .known = DETAIL_LINES });
	frames__forget(frames);
}

static void frames__free_frames(struct frames *frames)
{
	vec__for_each(frame, &frames->frames)
		map__put(frame->map);
	vec__exit(&frames->frames);
	prefix_tree__exit(&frames->stacks);
	vec__exit(&frames->last_path);
	free(frames->recent);
	hashidx__exit(&frames->frame_index);
}

void frames__forget(struct frames *frames)
{
	frames__free_frames(frames);
	vec__push(&frames->frames, (struct frame){});
	prefix_tree__init(&frames->stacks);
	frames->recent = xcalloc(BIT(RECENT_FRAMES_BITS), sizeof(*frames->recent));
	frames->generation++;
}

void frames__exit(struct frames *frames)
{
	frames__free_frames(frames);
	vec__exit(&frames->locations);
	hashidx__exit(&frames->location_index);
}

/* A location borrows its object, which the machine keeps. */
static u32 frames__intern_location(struct frames *frames, struct object *object, u64 offset)
{
	u32 hash = hash__pair((uintptr_t)object, offset);

	hashidx__for_each_match(id, &frames->location_index, hash) {
		if (frames->locations.at[id].object == object && frames->locations.at[id].offset == offset)
			return id;
	}
	if (frames->prefetch >= PREFETCH_OBJECT)
		object__prefetch(object, frames->prefetch_detail);
	if (frames->prefetch == PREFETCH_LOOKUP)
		object__promise_lookup(object, offset, frames->prefetch_detail);
	hashidx__add(&frames->location_index, hash, frames->locations.nr);
	vec__push(&frames->locations,
		  (struct location){ .object = object, .offset = offset, .known = NOTHING_KNOWN });
	return frames->locations.nr - 1;
}

static u32 frame__hash(const struct map *map, u64 address)
{
	return hash__u64(address + ((u64)(uintptr_t)map << 20));
}

static u32 frames__add(struct frames *frames, struct map *map, u64 address, u8 cpumode, enum frame_kind kind)
{
	struct frame frame = { .address = address, .map = map__get(map), .cpumode = cpumode, .kind = kind };

	if (map)
		frame.location = frames__intern_location(
			frames, map->object, map__offset(map, frame__code_address(address, kind)));
	hashidx__add(&frames->frame_index, frame__hash(map, address), frames->frames.nr);
	vec__push(&frames->frames, frame);
	return frames->frames.nr - 1;
}

static u32 frames__intern_in(struct frames *frames, struct map *map, u64 address, u8 cpumode,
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

u32 frames__search(struct frames *frames, const struct maps *maps, u64 address, u8 cpumode,
		   enum frame_kind kind)
{
	u64 code = frame__code_address(address, kind);
	struct map_memo *memo = &frames->map_memos[(code >> MAP_MEMO_SHIFT) % NR_MAP_MEMOS];

	return frames__intern_in(frames, maps ? maps__find_again(maps, code, memo) : NULL, address, cpumode,
				 kind);
}

u32 frames__intern_mapped(struct frames *frames, struct frame frame)
{
	return frames__intern_in(frames, frame.map, frame.address, frame.cpumode, frame.kind);
}

u32 frames__intern_anywhere(struct frames *frames, const struct maps *kernel_maps,
			    const struct maps *user_maps, u64 address)
{
	if (!maps__find(user_maps, address) && (maps__find(kernel_maps, address) || (s64)address < 0))
		return frames__intern(frames, kernel_maps, address, PERF_RECORD_MISC_KERNEL, FRAME_EXACT);
	return frames__intern(frames, user_maps, address, PERF_RECORD_MISC_USER, FRAME_EXACT);
}

u32 frames__intern_stack(struct frames *frames, const u32 *ids, size_t nr)
{
	u32_vec *path = &frames->last_path;
	u32 stack = EMPTY_STACK;
	size_t depth = 0;

	/* One sample's outer frames are usually those of the last, and need no hashing. */
	while (depth < min(nr, path->nr) && frames__innermost(frames, path->at[depth]) == ids[nr - 1 - depth])
		stack = path->at[depth++];

	for (path->nr = depth; depth < nr; depth++) {
		stack = frames__intern_node(frames, stack, ids[nr - 1 - depth]);
		vec__push(path, stack);
	}
	return stack;
}

static bool symbol__returns_from_signal(const struct symbol *symbol)
{
	return text__equals(symbol->raw_name, "__restore_rt") ||
	       text__equals(symbol->raw_name, "__restore") || strstr(symbol->raw_name, "sigreturn");
}

/*
 * A signal handler returns to the first byte of a trampoline, and a recorded callchain does not mark that.
 * So its location is in the padding before, and is moved on once the symbols tell. The index then misses
 * it, which costs a duplicate at worst.
 */
static void location__enter_trampoline(struct location *location)
{
	const struct symbol *next;

	if (location->symbol || !location->object->has_file_offsets)
		return;
	next = object__find_symbol(location->object, location->offset + 1);
	if (next && symbol__returns_from_signal(next)) {
		location->offset++;
		location->symbol = next;
		location->source = object__find_source(location->object, location->offset, location->known);
	}
}

const struct symbol *frames__symbol(struct frames *frames, u32 id)
{
	struct location *location = &frames->locations.at[id];

	/* A JIT that is being watched may write its map later. */
	if (location->known < DETAIL_SYMBOL ||
	    unlikely(!location->symbol && location->object && location->object->kind == OBJECT_ANON)) {
		location->symbol = object__find_symbol(location->object, location->offset);
		if (location->known < DETAIL_SYMBOL)
			location->known = DETAIL_SYMBOL;
		location__enter_trampoline(location);
	}
	return location->symbol;
}

const struct source_chain *frames__source(struct frames *frames, u32 id, enum detail detail)
{
	struct location *location = &frames->locations.at[id];

	frames__symbol(frames, id);
	if (location->known < (int)detail) {
		location->source = object__find_source(location->object, location->offset, detail);
		location->known = detail;
	}
	return location->source;
}

void frames__resolve_all(struct frames *frames, enum detail detail)
{
	VEC(struct lookup) lookups __cleanup(vec__exit) = {};
	const struct lookup *result;

	vec__for_each(location, &frames->locations) {
		if (location->known < (int)detail)
			vec__push(&lookups,
				  (struct lookup){ .object = location->object, .offset = location->offset });
	}
	lookups__resolve(lookups.at, lookups.nr, detail);

	result = lookups.at;
	vec__for_each(location, &frames->locations) {
		if (location->known < (int)detail) {
			location->symbol = result->symbol;
			location->source = result->source;
			location->known = detail;
			location__enter_trampoline(location);
			result++;
		}
	}
}
