// SPDX-License-Identifier: GPL-2.0
/*
 * -B and --mmap2-buildid-all: puts build ids in the records of mappings. Under -B a process's mapping is
 * written only when a sample needs it, with a time just before the sample's.
 */
#include <limits.h>
#include <sys/mman.h>

#include "util/export/build-ids.h"
#include "util/export/inject-pass.h"

struct mmap_ids {
	struct inject_pass pass;
	struct intmap written; /* by pid, a struct maps of what has been written for samples */
	u32_vec frames;
};

#define to_mmap_ids(pass_) container_of(pass_, struct mmap_ids, pass)

static bool inject__defers_mmaps(const struct inject *inject)
{
	return inject->config->mmap_ids == INJECT_HIT && !session__has_trace(inject->session);
}

/* JIT code is named after the process that mapped it, and a jitdump plays from the moment it is mapped. */
static bool mapping__can_wait(const struct object *object, u32 prot)
{
	bool is_for_jit =
		(prot & PROT_EXEC) && (object->kind == OBJECT_ANON || path__is_jit_dump(object->path));

	return !is_for_jit && !object__is_in_kernel(object);
}

static bool record__parse_host_mmap(const struct record *rec, struct mmap_record *mmap)
{
	return (rec->type == PERF_RECORD_MMAP || rec->type == PERF_RECORD_MMAP2) &&
	       !error__discard(mmap_record__parse(mmap, rec)) &&
	       mmap->cpumode != PERF_RECORD_MISC_GUEST_KERNEL && mmap->cpumode != PERF_RECORD_MISC_GUEST_USER;
}

static bool mmap_ids__intercept(struct inject_pass *pass, const struct record *rec, const struct sample *id)
{
	struct inject *inject = pass->inject;
	struct object *object __cleanup(object__putp) = NULL;
	struct mmap_record mmap;

	if (!record__parse_host_mmap(rec, &mmap) || strlen(mmap.path) >= PATH_MAX)
		return false;
	object = objects__findnew(inject->session->machine->objects, &mmap);
	if (inject__defers_mmaps(inject) && mapping__can_wait(object, mmap.prot))
		return true;

	mmap.build_id = inject__build_id(inject, object);
	if (mmap.build_id.size)
		mmap_record__put(&mmap, id, &inject->output.records);
	return mmap.build_id.size;
}

/* Forgets what no longer holds. What a new process inherits is not tracked, but written again if need be. */
static void mmap_ids__record(struct inject_pass *pass, const struct record *rec)
{
	struct intmap *written = &to_mmap_ids(pass)->written;
	struct task_record task;
	struct comm_record comm;
	struct mmap_record mmap;

	if (record__parse_host_mmap(rec, &mmap) && intmap__find(written, (u32)mmap.pid))
		maps__erase(intmap__find(written, (u32)mmap.pid), mmap.start, mmap.start + mmap.len);
	if (rec->type == PERF_RECORD_COMM && !error__discard(comm_record__parse(&comm, rec)) && comm.exec)
		maps__put(intmap__remove(written, (u32)comm.pid));
	if ((rec->type == PERF_RECORD_FORK || rec->type == PERF_RECORD_EXIT) &&
	    !error__discard(task_record__parse(&task, rec)) && task.pid == task.tid)
		maps__put(intmap__remove(written, (u32)task.pid));
}

/* The part of the map around `address` that later ones have left visible, so that it hides none of them. */
static struct mmap_record map__visible_part(const struct map *map, const struct thread *thread, u64 address)
{
	const struct map_range whole = { map->start, map->end }, *range = maps__next(thread->maps, address);

	/* During an exec, a stack still lies in the mappings of the old program. */
	if (!range || range->map != map || range->start > address)
		range = &whole;
	return (struct mmap_record){
		.pid = thread->pid,
		.tid = thread->tid,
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

static void inject__put_map(struct inject *inject, struct maps *written, const struct frame *frame,
			    const struct resolved_sample *resolved)
{
	u64 address = frame->address - (frame->kind != FRAME_EXACT);
	struct map *part __cleanup(map__putp) = NULL;
	struct object *object = frame->map->object;
	struct mmap_record mmap;
	struct sample id;

	if (maps__find(written, address) || strlen(object->path) >= PATH_MAX)
		return;

	mmap = map__visible_part(frame->map, resolved->thread, address);
	mmap.build_id = inject__build_id(inject, object);
	id = *resolved->sample;
	id.time -= !!id.time;
	mmap_record__put(&mmap, &id, &inject->output.records);

	part = map__new(&mmap, object__get(object));
	maps__insert(written, part);
}

static void mmap_ids__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	struct mmap_ids *self = to_mmap_ids(pass);
	struct session *session = pass->inject->session;
	struct maps *written = intmap__find(&self->written, (u32)resolved->thread->pid);

	if (!inject__defers_mmaps(pass->inject))
		return;
	if (!written)
		intmap__set(&self->written, (u32)resolved->thread->pid, written = maps__new());

	resolved_sample__list_frames(resolved, session, &self->frames);
	vec__for_each(id, &self->frames) {
		const struct frame *frame = frames__frame(&session->frames, *id);

		if (frame->map && mapping__can_wait(frame->map->object, frame->map->prot))
			inject__put_map(pass->inject, written, frame, resolved);
	}
}

static void mmap_ids__delete(struct inject_pass *pass)
{
	struct mmap_ids *self = to_mmap_ids(pass);

	intmap__for_each(entry, &self->written)
		maps__put(entry->value);
	intmap__exit(&self->written);
	vec__exit(&self->frames);
	free(self);
}

struct error *inject_pass__new_mmap_ids(struct inject *inject, struct inject_pass **pass)
{
	enum inject_scope scope = inject->config->mmap_ids;

	if (scope == INJECT_NONE)
		return NULL;
	*pass = &xnew(struct mmap_ids)->pass;
	**pass = (struct inject_pass){
		.wants_stacks = scope == INJECT_HIT,
		.intercept = mmap_ids__intercept,
		.record = mmap_ids__record,
		.sample = scope == INJECT_HIT ? mmap_ids__sample : NULL,
		.delete = mmap_ids__delete,
	};
	return NULL;
}
