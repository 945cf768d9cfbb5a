// SPDX-License-Identifier: GPL-2.0
/*
 * The first function at an address is there from the start, since a JIT may report code after it has begun
 * to run. So only those that reuse an address wait for their time, and only they depend on the clock.
 */
#include "util/machine/jit.h"

#include <sys/mman.h>

#include "lib/escape.h"
#include "lib/intmap.h"
#include "lib/text.h"
#include "util/symbol/jit-clock.h"

/* How often, by the samples' times, a dump that may still grow is looked at. */
#define LOOK_INTERVAL (100 * NSEC_PER_MSEC)

struct timed_map {
	u64 time;
	struct map *map;
};

struct jit_replay {
	struct jit_file_id file; /* owns its path */
	u64 announced;
	struct jit_clock clock;

	struct outbuf header;
	u64 nr_read; /* bytes of the file */
	u64 next_look;

	struct intmap latest; /* the last map to start at each address, for moves; holds references */
	VEC(struct timed_map) waiting;
	size_t nr_inserted;
	bool has_warned;
};

struct jit_replay *jit_replay__new(const struct mmap_record *mmap, u64 time)
{
	struct jit_replay *replay = xnew(struct jit_replay);

	replay->file = (struct jit_file_id){ JIT_FILE_DUMP, mmap->pid, xstrdup(mmap->path) };
	replay->announced = time;
	return replay;
}

void jit_replay__delete(struct jit_replay *replay)
{
	if (!replay)
		return;
	intmap__for_each(entry, &replay->latest)
		map__put(entry->value);
	vec__for_each(timed, &replay->waiting)
		map__put(timed->map);
	intmap__exit(&replay->latest);
	vec__exit(&replay->waiting);
	outbuf__exit(&replay->header);
	jit_clock__exit(&replay->clock);
	free((char *)replay->file.path);
	free(replay);
}

bool jit_replay__is_of(const struct jit_replay *replay, const struct mmap_record *mmap)
{
	return replay && text__equals(replay->file.path, mmap->path);
}

/* NULL for the move of a function that is not known. */
static struct map *jit_replay__new_map(const struct jit_replay *replay, const struct jit_dump *dump,
				       const struct jit_placement *placement, struct object *object)
{
	struct mmap_record mmap = { .start = placement->address, .prot = PROT_READ | PROT_EXEC };

	if (placement->moved_from) {
		const struct map *old = intmap__find(&replay->latest, placement->moved_from);

		if (!old)
			return NULL;
		object = old->object;
		mmap.pgoff = old->pgoff;
		mmap.len = old->end - old->start;
	} else {
		mmap.pgoff = dump->functions.at[placement->function].offset;
		mmap.len = dump->functions.at[placement->function].size;
	}
	return map__new(&mmap, object__get(object));
}

static void jit_replay__schedule(struct jit_replay *replay, struct maps *code, struct map *map, u64 time)
{
	const struct map_range *next = maps__next(code, map->start);
	bool is_first = !next || next->start >= map->end;

	if (is_first)
		maps__insert(code, map);

	/* One that still waits may come to cover this one, which must then be put back in its turn. */
	if (!is_first || replay->nr_inserted < replay->waiting.nr)
		vec__push(&replay->waiting,
			  (struct timed_map){ jit_clock__to_recording(&replay->clock, time), map__get(map) });
	map__put(intmap__set(&replay->latest, map->start, map));
}

static void jit_replay__warn(struct jit_replay *replay, struct objects *objects, struct error *warning)
{
	log__error(replay->has_warned ? NULL : objects__log(objects), LOG_LEVEL_WARNING, warning);
	replay->has_warned = true;
}

static struct jit_dump *jit_replay__read(struct jit_replay *replay, struct objects *objects, u64 now)
{
	const struct jit_files *files = objects__jit_files(objects);
	struct jit_dump *dump = xnew(struct jit_dump);
	char *path __free = escape__dup(replay->file.path);

	replay->next_look = now + LOOK_INTERVAL;
	outbuf__write(&dump->bytes, replay->header.data, replay->header.len);
	if (replay->nr_read)
		jit_files__read_from(files, &replay->file, replay->nr_read, &dump->bytes);
	else if (jit_files__read(files, &replay->file, &dump->bytes) == JIT_FILE_SAVED)
		replay->next_look = UINT64_MAX;

	jit_dump__parse(dump);
	if (dump->is_damaged) {
		replay->next_look = UINT64_MAX;
		jit_replay__warn(replay, objects,
				 error__new("%s is damaged, so JIT code may lack names", path));
	}
	return dump;
}

/* Each part of the dump that is read becomes an object, which never changes. */
static void jit_replay__look(struct jit_replay *replay, struct maps *code, const struct sample *sample,
			     struct objects *objects)
{
	struct jit_dump *dump = jit_replay__read(replay, objects, sample->time);
	struct object *object __cleanup(object__putp) = NULL;

	if (!dump->placements.nr) {
		jit_dump__delete(dump);
		return;
	}
	replay->nr_read += dump->nr_used - replay->header.len;
	if (!replay->header.len) {
		outbuf__write(&replay->header, dump->bytes.data, dump->header_size);
		jit_clock__init(&replay->clock, objects__jit_files(objects), dump, sample->evsel,
				replay->announced);
	}

	object = objects__new_jit_dump(objects, &replay->file, dump);
	vec__for_each(placement, &dump->placements) {
		struct map *map = jit_replay__new_map(replay, dump, placement, object);

		if (map)
			jit_replay__schedule(replay, code, map, placement->time);
	}
	if (replay->waiting.nr && replay->clock.is_guessed)
		jit_replay__warn(replay, objects, jit_clock__explain_guess(replay->file.path));
}

void maps__replay_jit(struct maps *maps, const struct sample *sample, struct objects *objects)
{
	struct jit_replay *replay = maps->jit_replay;

	if (sample->time >= replay->next_look)
		jit_replay__look(replay, maps__jit_code(maps), sample, objects);

	for (; replay->nr_inserted < replay->waiting.nr; replay->nr_inserted++) {
		const struct timed_map *next = &replay->waiting.at[replay->nr_inserted];

		if (next->time > sample->time)
			break;
		maps__insert(maps__jit_code(maps), next->map);
	}
	if (replay->nr_inserted < replay->waiting.nr)
		return;
	vec__for_each(timed, &replay->waiting)
		map__put(timed->map);
	replay->waiting.nr = replay->nr_inserted = 0;
}
