// SPDX-License-Identifier: GPL-2.0
/*
 * -B and --mmap2-buildid-all: puts build ids in the records of mappings. Under -B a process's mapping is
 * written only when a sample needs it, with a time just before the sample's.
 */
#include <limits.h>
#include <sys/mman.h>

#include "util/inject/maps.h"
#include "util/session/build-ids.h"

struct mmap_ids {
	struct inject_pass pass;
	struct written_maps written;
};

#define to_mmap_ids(pass_) container_of(pass_, struct mmap_ids, pass)

static bool inject__defers_mmaps(const struct inject *inject)
{
	return inject->config->mmap_ids == INJECT_HIT && !session__has_trace(inject->session);
}

/*
 * These mappings are always kept: JIT code is named after the process that mapped it, and the records of a
 * jitdump apply from the time at which it is mapped.
 */
static bool mapping__can_wait(const struct object *object, u32 prot)
{
	bool is_for_jit =
		(prot & PROT_EXEC) && (object->kind == OBJECT_ANON || path__is_jit_dump(object->path));

	return !is_for_jit && !object__is_in_kernel(object);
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

static void mmap_ids__record(struct inject_pass *pass, const struct record *rec)
{
	written_maps__follow(&to_mmap_ids(pass)->written, rec);
}

static void mmap_ids__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	struct written_maps *written = &to_mmap_ids(pass)->written;
	struct session *session = pass->inject->session;

	if (!inject__defers_mmaps(pass->inject))
		return;

	resolved_sample__list_frames(resolved, &written->frames);
	vec__for_each(id, &written->frames) {
		const struct frame *frame = frames__frame(&session->frames, *id);
		struct mmap_record mmap;

		if (frame->map && mapping__can_wait(frame->map->object, frame->map->prot) &&
		    written_maps__add_missing(written, frame, resolved->task, &mmap)) {
			mmap.build_id = inject__build_id(pass->inject, frame->map->object);
			inject__put_mmap(pass->inject, &mmap, resolved->sample);
		}
	}
}

static void mmap_ids__delete(struct inject_pass *pass)
{
	struct mmap_ids *self = to_mmap_ids(pass);

	written_maps__exit(&self->written);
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
