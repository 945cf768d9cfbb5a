// SPDX-License-Identifier: GPL-2.0
/*
 * --jit: for readers that know no jitdump, each function that a sample hits becomes an ELF file and a
 * mapping.
 */
#include "lib/file.h"
#include "util/inject/jit-elf.h"
#include "util/inject/maps.h"
#include "util/session/build-ids.h"

struct function_file {
	const char *path;
	struct build_id id;
};

struct jit_pass {
	struct inject_pass pass;
	struct written_maps written;
	struct intmap files; /* by the address of the struct jit_function */
	struct strpool paths;
	struct arena arena;
};

#define to_jit_pass(pass_) container_of(pass_, struct jit_pass, pass)

/* Beside the dump or, if that was in a container or on another machine, beside the output. */
static char *jit_pass__folder(const struct jit_pass *self, const struct object *dump)
{
	char *folder __free = path__dirname(dump->path),
		     *other __free = path__dirname(self->pass.inject->config->output);

	if (!access(dump->path, F_OK) && !access(folder, W_OK))
		return take(folder);
	return realpath(other, NULL) ?: take(other);
}

/* Not every JIT gives each function a number of its own. */
static const char *jit_pass__new_path(struct jit_pass *self, const struct object *dump, u64 index)
{
	char *folder __free = jit_pass__folder(self, dump);
	char *stem __free = xasprintf("%s/jitted-%d-%" PRIu64, folder, object__jit_dump(dump)->pid, index);
	char *plain __free = xasprintf("%s.so", stem);
	size_t nr_before = self->paths.strings.nr;
	char *unique __free = xasprintf("%s-%zu.so", stem, nr_before);
	const char *path = strpool__intern(&self->paths, plain);

	return self->paths.strings.nr > nr_before ? path : strpool__intern(&self->paths, unique);
}

static struct error *jit_pass__findnew_file(struct jit_pass *self, const struct object *dump,
					    const struct jit_function *function, struct function_file **found)
{
	struct function_file *file = *found = intmap__find(&self->files, (uintptr_t)function);

	if (file)
		return NULL;
	file = *found = arena__new(&self->arena, struct function_file);
	file->path = jit_pass__new_path(self, dump, function->index);
	intmap__set(&self->files, (uintptr_t)function, file);

	TRY(jit_elf__write(file->path, object__jit_dump(dump), function, &file->id));
	inject_output__add_build_id(
		&self->pass.inject->output,
		&(struct build_id_entry){ -1, PERF_RECORD_MISC_USER, file->id, file->path });
	return NULL;
}

static struct error *jit_pass__put_function(struct jit_pass *self, const struct map *map,
					    struct mmap_record *mmap, const struct sample *sample)
{
	const struct jit_function *function =
		jit_dump__function_at(object__jit_dump(map->object), map->pgoff);
	struct function_file *file;

	TRY(jit_pass__findnew_file(self, map->object, function, &file));
	mmap->path = file->path;
	mmap->build_id = file->id;
	mmap->pgoff += JIT_ELF_CODE_OFFSET - function->offset;
	inject__put_mmap(self->pass.inject, mmap, sample);
	return NULL;
}

static void jit__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	struct jit_pass *self = to_jit_pass(pass);
	struct inject *inject = pass->inject;

	resolved_sample__list_frames(resolved, &self->written.frames);
	vec__for_each(id, &self->written.frames) {
		const struct frame *frame = frames__frame(&inject->session->frames, *id);
		struct mmap_record mmap;

		if (!inject->failure && frame->map && object__jit_dump(frame->map->object) &&
		    written_maps__add_missing(&self->written, frame, resolved->task, &mmap))
			inject->failure = jit_pass__put_function(self, frame->map, &mmap, resolved->sample);
	}
}

static void jit__record(struct inject_pass *pass, const struct record *rec)
{
	written_maps__follow(&to_jit_pass(pass)->written, rec);
}

static void jit__finish(struct inject_pass *pass)
{
	if (!to_jit_pass(pass)->files.nr)
		log__error(pass->inject->session->log, LOG_LEVEL_WARNING,
			   error__hint(error__new("--jit: no sample lies in the code of a jitdump"),
				       "Ask the runtime to write one, as with node --perf-prof."));
}

static void jit__delete(struct inject_pass *pass)
{
	struct jit_pass *self = to_jit_pass(pass);

	written_maps__exit(&self->written);
	intmap__exit(&self->files);
	strpool__exit(&self->paths);
	arena__exit(&self->arena);
	free(self);
}

struct error *inject_pass__new_jit(struct inject *inject, struct inject_pass **pass)
{
	if (!inject->config->jit)
		return NULL;
	*pass = &xnew(struct jit_pass)->pass;
	**pass = (struct inject_pass){
		.wants_stacks = true,
		.record = jit__record,
		.sample = jit__sample,
		.finish = jit__finish,
		.delete = jit__delete,
	};
	return NULL;
}
