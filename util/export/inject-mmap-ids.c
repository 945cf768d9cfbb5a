// SPDX-License-Identifier: GPL-2.0
/*
 * -B and --mmap2-buildid-all: puts build ids in the records of mappings. Under -B a process's mapping is
 * written only when a sample needs it, with a time just before the sample's.
 */
#include <limits.h>
#include <sys/mman.h>

#include "util/export/build-ids.h"
#include "util/export/inject-pass.h"

/* Writing a mapping can hide a later one that lay within it, which then has to be written again. */
#define MAX_NESTING 16

struct mmap_ids {
	struct inject_pass pass;
	struct intmap written; /* by pid, the struct maps that a reader of the output has */
	u32_vec frames;
};

#define to_mmap_ids(pass_) container_of(pass_, struct mmap_ids, pass)

static bool inject__defers_mmaps(const struct inject *inject)
{
	return inject->config->mmap_ids == INJECT_HIT && !session__has_trace(inject->session);
}

/* A jitdump is played into anonymous memory from the moment it is mapped, so neither of those can wait. */
static bool mmap_record__can_wait(const struct mmap_record *mmap, const struct object *object)
{
	bool is_for_jit =
		(mmap->prot & PROT_EXEC) && (object->kind == OBJECT_ANON || path__is_jit_dump(mmap->path));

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
	if (inject__defers_mmaps(inject) && mmap_record__can_wait(&mmap, object))
		return true;

	mmap.build_id = inject__build_id(inject, object);
	if (mmap.build_id.size)
		mmap_record__put(&mmap, id, &inject->output.records);
	return mmap.build_id.size;
}

static struct maps *mmap_ids__written(struct mmap_ids *self, s32 pid)
{
	struct maps *written = intmap__find(&self->written, (u32)pid);

	if (!written)
		intmap__set(&self->written, (u32)pid, written = maps__new());
	return written;
}

static void mmap_ids__note_if_kept(struct mmap_ids *self, const struct mmap_record *mmap)
{
	const struct thread *thread = machine__find_thread(self->pass.inject->session->machine, mmap->tid);
	struct map *map = thread && mmap->cpumode != PERF_RECORD_MISC_KERNEL ?
				  maps__find(thread->maps, mmap->start) :
				  NULL;

	if (map && map->start == mmap->start && !mmap_record__can_wait(mmap, map->object))
		maps__insert(mmap_ids__written(self, mmap->pid), map);
}

/* What a new process inherits is not worth tracking: it is written again if need be. */
static void mmap_ids__record(struct inject_pass *pass, const struct record *rec)
{
	struct intmap *written = &to_mmap_ids(pass)->written;
	struct task_record task;
	struct comm_record comm;
	struct mmap_record mmap;

	if (inject__defers_mmaps(pass->inject) && record__parse_host_mmap(rec, &mmap))
		mmap_ids__note_if_kept(to_mmap_ids(pass), &mmap);
	if (rec->type == PERF_RECORD_COMM && !error__discard(comm_record__parse(&comm, rec)) && comm.exec)
		maps__put(intmap__remove(written, (u32)comm.pid));
	if ((rec->type == PERF_RECORD_FORK || rec->type == PERF_RECORD_EXIT) &&
	    !error__discard(task_record__parse(&task, rec)) && task.pid == task.tid)
		maps__put(intmap__remove(written, (u32)task.pid));
}

static void inject__put_map(struct inject *inject, const struct map *map,
			    const struct resolved_sample *resolved)
{
	struct sample id = *resolved->sample;
	struct mmap_record mmap = {
		.pid = resolved->thread->pid,
		.tid = resolved->thread->tid,
		.cpumode = PERF_RECORD_MISC_USER,
		.start = map->start,
		.len = map->end - map->start,
		.pgoff = map->pgoff,
		.inode = map->inode,
		.build_id = inject__build_id(inject, map->object),
		.prot = map->prot,
		.flags = map->flags,
		.path = map->object->path,
	};

	id.time -= !!id.time;
	if (strlen(mmap.path) < PATH_MAX)
		mmap_record__put(&mmap, &id, &inject->output.records);
}

/* The kernel's mappings are never dropped, and those of a jitdump's functions come from no record. */
static bool object__needs_record(const struct object *object)
{
	return !object__is_in_kernel(object) && !(object->kind == OBJECT_ANON && object->has_file_offsets);
}

/* Returns whether any was missing. */
static bool mmap_ids__put_missing(struct mmap_ids *self, struct maps *written,
				  const struct resolved_sample *resolved)
{
	struct inject *inject = self->pass.inject;
	bool any = false;

	vec__for_each(id, &self->frames) {
		const struct frame *frame = frames__frame(&inject->session->frames, *id);

		if (!frame->map || !object__needs_record(frame->map->object) ||
		    maps__find(written, frame->address - (frame->kind != FRAME_EXACT)) == frame->map)
			continue;
		inject__put_map(inject, frame->map, resolved);
		maps__insert(written, frame->map);
		any = true;
	}
	return any;
}

static void mmap_ids__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	struct mmap_ids *self = to_mmap_ids(pass);
	struct maps *written = mmap_ids__written(self, resolved->thread->pid);

	if (!inject__defers_mmaps(pass->inject))
		return;
	resolved_sample__list_frames(resolved, pass->inject->session, &self->frames);
	for (int i = 0; i < MAX_NESTING && mmap_ids__put_missing(self, written, resolved); i++)
		continue;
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
