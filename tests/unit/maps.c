// SPDX-License-Identifier: GPL-2.0
/* Address spaces against plain arrays, and interned stacks against their frames. */
#include "tests/test.h"
#include "util/machine/frames.h"
#include "util/machine/machine.h"

#define NR_ADDRESSES 200
#define NR_SPACES 4

static const struct symbol_config no_config;

static struct map *map__of(struct machine *machine, u64 start, u64 len, u64 pgoff)
{
	struct mmap_record mmap = {
		.cpumode = PERF_RECORD_MISC_USER,
		.start = start,
		.len = len,
		.pgoff = pgoff,
		.path = "/no/such/file",
	};

	return map__new(&mmap, objects__findnew(machine->objects, &mmap));
}

/* Each map has a pgoff of its own, which names it; 0 is a hole. */
struct space {
	struct maps *maps;
	u64 twin[NR_ADDRESSES];
};

static void space__change(struct space *space, struct machine *machine, u64 name)
{
	u64 start = test__random(NR_ADDRESSES), len = test__random(min(NR_ADDRESSES - start, 40) + 1);
	struct map *map __cleanup(map__putp) = map__of(machine, start, len, name);

	if (name)
		maps__insert(space->maps, map);
	else
		maps__erase(space->maps, start, start + len);
	while (len--)
		space->twin[start + len] = name;
}

static void space__check(struct space *space)
{
	u64 covered = 0, listed = 0;

	for (u64 address = 0; address < NR_ADDRESSES; address++) {
		const struct map *map = maps__find(space->maps, address);

		CHECK_EQ(map ? map->pgoff : 0, space->twin[address]);
		covered += !!map;
	}
	for (const struct map_range *range = maps__next(space->maps, 0); range;
	     range = maps__next(space->maps, range->end))
		listed += range->end - range->start;
	CHECK_EQ(listed, covered);
}

TEST(maps_twin, "maps: overlapping mappings and snapshots agree with plain arrays")
{
	struct machine *machine __cleanup(machine__putp) = NULL;
	struct space spaces[NR_SPACES] = {};

	CHECK_OK(machine__new(&no_config, NULL, &machine));
	array__for_each(space, spaces)
		space->maps = maps__new();

	for (u64 step = 1; step <= 2000; step++) {
		struct space *space = &spaces[test__random(NR_SPACES)];

		if (test__random(10)) {
			space__change(space, machine, test__random(5) ? step : 0);
		} else {
			struct space copy = spaces[test__random(NR_SPACES)];

			copy.maps = maps__snapshot(copy.maps);
			maps__put(space->maps);
			*space = copy;
		}
		array__for_each(checked, spaces)
			space__check(checked);
	}
	array__for_each(space, spaces)
		maps__put(space->maps);
}

TEST(frames_locations, "frames: processes that map one file share its locations")
{
	struct machine *machine __cleanup(machine__putp) = NULL;
	struct maps *maps __cleanup(maps__putp) = maps__new();
	struct frames frames __cleanup(frames__exit);
	u32 low, high, after_call;

	frames__init(&frames);
	CHECK_OK(machine__new(&no_config, NULL, &machine));
	for (u64 start = 0x1000; start <= 0x2000; start += 0x1000) {
		struct map *map __cleanup(map__putp) = map__of(machine, start, 0x100, 0x500);

		maps__insert(maps, map);
	}

	low = frames__intern(&frames, maps, 0x10ff, PERF_RECORD_MISC_USER, FRAME_EXACT);
	high = frames__intern(&frames, maps, 0x20ff, PERF_RECORD_MISC_USER, FRAME_EXACT);
	after_call = frames__intern(&frames, maps, 0x1100, PERF_RECORD_MISC_USER, FRAME_RETURN);
	CHECK(low != high);
	CHECK_EQ(frames__intern(&frames, maps, 0x10ff, PERF_RECORD_MISC_USER, FRAME_EXACT), low);
	CHECK_EQ(frames__frame(&frames, high)->location, frames__frame(&frames, low)->location);
	CHECK_EQ(frames__frame(&frames, after_call)->location, frames__frame(&frames, low)->location);
	CHECK_EQ(frames__location(&frames, frames__frame(&frames, low)->location)->offset, 0x5ff);

	high = frames__intern(&frames, maps, 0x1100, PERF_RECORD_MISC_USER, FRAME_EXACT);
	CHECK_EQ(frames__frame(&frames, high)->location, NO_LOCATION);
}

TEST(frames_stacks, "frames: equal stacks, and only they, get one id")
{
	enum { NR_FRAMES = 3, MAX_DEPTH = 6, NR_CODES = 1 << (2 * MAX_DEPTH) };
	struct frames frames __cleanup(frames__exit);
	u32 twin[NR_CODES] = {};

	frames__init(&frames);
	for (int step = 0; step < 20000; step++) {
		u32 ids[MAX_DEPTH], depth = test__random(MAX_DEPTH + 1), code = 0, seen = 0, stack;

		for (u32 i = 0; i < depth; i++) {
			ids[i] = 1 + test__random(NR_FRAMES);
			code = code * 4 + ids[i];
		}
		stack = frames__intern_stack(&frames, ids, depth);
		CHECK(!twin[code] || twin[code] == stack);
		twin[code] = stack;

		stack__for_each_frame(id, &frames, stack)
			CHECK(seen < depth && id == ids[seen++]);
		CHECK_EQ(seen, depth);
	}
}
