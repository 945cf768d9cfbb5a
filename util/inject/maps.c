// SPDX-License-Identifier: GPL-2.0
#include "util/inject/maps.h"

#include <limits.h>

void written_maps__exit(struct written_maps *written)
{
	intmap__for_each(entry, &written->by_pid)
		maps__put(entry->value);
	intmap__exit(&written->by_pid);
	vec__exit(&written->frames);
}

bool record__parse_host_mmap(const struct record *rec, struct mmap_record *mmap)
{
	return (rec->type == PERF_RECORD_MMAP || rec->type == PERF_RECORD_MMAP2) &&
	       !error__discard(mmap_record__parse(mmap, rec)) &&
	       mmap->cpumode != PERF_RECORD_MISC_GUEST_KERNEL && mmap->cpumode != PERF_RECORD_MISC_GUEST_USER;
}

/* What a new process inherits is not tracked, but written again if need be. */
void written_maps__follow(struct written_maps *written, const struct record *rec)
{
	struct intmap *by_pid = &written->by_pid;
	struct task_record task;
	struct comm_record comm;
	struct mmap_record mmap;

	if (record__parse_host_mmap(rec, &mmap) && intmap__find(by_pid, (u32)mmap.pid))
		maps__erase(intmap__find(by_pid, (u32)mmap.pid), mmap.start, mmap.start + mmap.len);
	if (rec->type == PERF_RECORD_COMM && !error__discard(comm_record__parse(&comm, rec)) && comm.exec)
		maps__put(intmap__remove(by_pid, (u32)comm.pid));
	if ((rec->type == PERF_RECORD_FORK || rec->type == PERF_RECORD_EXIT) &&
	    !error__discard(task_record__parse(&task, rec)) && task.pid == task.tid)
		maps__put(intmap__remove(by_pid, (u32)task.pid));
}

/* The part of the map around `address` that later ones have left visible, so that it hides none of them. */
static struct mmap_record map__visible_part(const struct map *map, const struct task_view *task, u64 address)
{
	const struct maps *maps = object__jit_dump(map->object) ? task->maps->jit_code : task->maps;
	const struct map_range whole = { map->start, map->end },
			       *range = maps ? maps__next(maps, address) : NULL;

	/* During an exec, a stack still lies in the mappings of the old program. */
	if (!range || range->map != map || range->start > address)
		range = &whole;
	return (struct mmap_record){
		.pid = task->pid,
		.tid = task->tid,
		.cpumode = PERF_RECORD_MISC_USER,
		.start = range->start,
		.len = range->end - range->start,
		.pgoff = map->pgoff + (range->start - map->start),
		.inode = map->inode,
		.prot = map->prot,
		.flags = map->flags,
		.path = map->object->path,
	};
}

/* No record shows that a JIT has reused an address, so the code that is mapped there is compared too. */
bool written_maps__add_missing(struct written_maps *written, const struct frame *frame,
			       const struct task_view *task, struct mmap_record *mmap)
{
	u64 address = frame__code_address(frame->address, frame->kind);
	struct maps *maps = intmap__find(&written->by_pid, (u32)task->pid);
	struct map *part __cleanup(map__putp) = NULL;
	const struct map *map = frame->map, *present;

	if (!maps)
		intmap__set(&written->by_pid, (u32)task->pid, maps = maps__new());
	present = maps__find(maps, address);
	if (present && present->object == map->object &&
	    map__offset(present, address) == map__offset(map, address))
		return false;

	*mmap = map__visible_part(map, task, address);
	part = map__new(mmap, object__get(map->object));
	maps__insert(maps, part);
	return true;
}

void inject__put_mmap(struct inject *inject, const struct mmap_record *mmap, const struct sample *sample)
{
	struct sample id = *sample;

	id.time -= !!id.time;
	if (strlen(mmap->path) < PATH_MAX)
		mmap_record__put(mmap, &id, &inject->output.records);
}
