// SPDX-License-Identifier: GPL-2.0
#include "util/record/objects.h"

#include "lib/text.h"
#include "util/symbol/cache-manage.h"
#include "util/symbol/jit-files.h"
#include "util/symbol/mapped-file.h"

#define MAX_PACKED_BYTES (256 * MB)

/* A larger file without a build id is packed only when the last process that maps it has gone. */
#define MAX_SIZE_PACKED_AT_ONCE (16 * MB)

#define LARGE_COPY (100 * MB)

static bool mmap__is_kernel_image(const struct mmap_record *mmap)
{
	return text__starts_with(mmap->path, KERNEL_NAME);
}

static bool mmap__is_user_file(const struct mmap_record *mmap)
{
	return mmap->cpumode == PERF_RECORD_MISC_USER && mmap->path[0] == '/' && mmap->path[1] != '/';
}

/* ---- In the background ---- */

static void recorded_objects__pack(struct recorded_objects *objects, struct recorded_object *object)
{
	struct elf_file *file __elf_file = take(object->file);
	char *key __free = jit_file__object_key(&object->mmap.inode, object->mmap.path);

	if (objects->nr_bytes_packed >= MAX_PACKED_BYTES || file->size > MAX_PACKED_BYTES * 4)
		return;
	jit_file__put(&(struct jit_file_id){ JIT_FILE_OBJECT, 0, key }, file->image, file->size,
		      &object->packed);
	if (!fingerprint__equals(elf_file__fingerprint(file), object->print))
		outbuf__exit(&object->packed);
	objects->nr_bytes_packed += object->packed.len;
}

static struct error *recorded_objects__cache(struct recorded_objects *objects, struct recorded_object *object)
{
	struct elf_file *file __elf_file = take(object->file), *debug __elf_file = take(object->debug);
	const char *path = object->mmap.path;

	if (!build_id_cache__has_copy(objects->cache, file)) {
		if (objects->cache_limit && file->size > objects->cache_limit)
			return error__new("%s is larger than buildid.max-size", path);
		TRY(build_id_cache__add_elf(objects->cache, path, file, &file->build_id, CACHED_ELF, false));
		TRY(build_id_cache__add_split_dwarf(objects->cache, path, debug ?: file));
		objects->nr_bytes_cached += file->size + (debug ? debug->size : 0);
	}
	if (debug && debug->build_id.size)
		TRY(build_id_cache__add_elf(objects->cache, path, debug, &file->build_id, CACHED_DEBUG,
					    false));
	return NULL;
}

/* A module has no file: its symbols are in kallsyms. */
static struct error *recorded_objects__store(struct recorded_objects *objects, struct recorded_object *object)
{
	if (mmap__is_kernel_image(&object->mmap))
		return build_id_cache__add_kallsyms(objects->cache);
	if (text__equals(object->mmap.path, VDSO_NAME))
		return build_id_cache__add_vdso(objects->cache);
	if (object->file && object->file->build_id.size)
		return recorded_objects__cache(objects, object);
	if (object->file)
		recorded_objects__pack(objects, object);
	return NULL;
}

static void store_objects_of_job(void *context)
{
	struct recorded_objects *objects = context;

	vec__for_each(object, &objects->in_job)
		(*object)->failure =
			error__first((*object)->failure, recorded_objects__store(objects, *object));
	objects->is_busy = false;
}

static void recorded_objects__wait(struct recorded_objects *objects)
{
	job__wait(&objects->job);
	vec__for_each(object, &objects->in_job)
		(*object)->is_in_job = false;
	objects->in_job.nr = 0;
}

static void recorded_objects__queue(struct recorded_objects *objects, struct recorded_object *object)
{
	object->is_in_job = true;
	vec__push(&objects->waiting, object);
}

/* The files are to be let go soon, so the job gets a thread even where only one is allowed. */
void recorded_objects__work(struct recorded_objects *objects)
{
	if (objects->is_busy)
		return;
	recorded_objects__wait(objects);
	if (!objects->waiting.nr)
		return;
	swap(objects->waiting, objects->in_job);
	objects->is_busy = true;
	if (error__discard(job__spawn(&objects->job, store_objects_of_job, objects, NULL)))
		store_objects_of_job(objects);
}

/* ---- Mapped and needed ---- */

static bool recorded_object__is_at(const struct recorded_object *object, const char *root)
{
	char *path __free = xasprintf("%s%s", root, object->mmap.path);
	struct stat st;

	return !stat(path, &st) && stat__is_unchanged(&st, &object->st);
}

/* A file that is written over keeps its inode, and may keep its build id. Its records then look the same. */
static void recorded_object__check_again(struct recorded_object *object, const struct mmap_record *mmap)
{
	char *root __free = xasprintf("/proc/%d/root", mmap->pid);
	struct elf_file *file __elf_file = NULL;

	if (recorded_object__is_at(object, root) || recorded_object__is_at(object, ""))
		return;
	file = elf_file__of_mapping(mmap, true);
	object->is_ambiguous = file && fingerprint__conflicts(elf_file__fingerprint(file), object->print);
}

struct recorded_object *recorded_objects__map(struct recorded_objects *objects,
					      const struct mmap_record *mmap)
{
	u64 key = hash__pair(hash__pair(hash__bytes(mmap->path, strlen(mmap->path)),
					hash__bytes(mmap->build_id.bytes, mmap->build_id.size)),
			     hash__pair(mmap->inode.inode, mmap->inode.generation));
	struct recorded_object *object = intmap__find(&objects->all, key);

	if (mmap->cpumode == PERF_RECORD_MISC_USER && !mmap__is_user_file(mmap) &&
	    !text__equals(mmap->path, VDSO_NAME))
		return NULL;
	if (!object) {
		intmap__set(&objects->all, key, object = xnew(struct recorded_object));
		object->serial = objects->nr_ever++;
		object->mmap = *mmap;
		object->mmap.path = xstrdup(mmap__is_kernel_image(mmap) ? KERNEL_NAME : mmap->path);
		object->build_id = mmap->build_id;
	} else if (object->print.code && !object->is_ambiguous) {
		recorded_object__check_again(object, mmap);
	}
	object->nr_mappings++;
	return object;
}

static bool recorded_objects__open(struct recorded_objects *objects, struct recorded_object *object)
{
	struct elf_file *file __elf_file = elf_file__of_mapping(&object->mmap, true);

	if (!file)
		return false;
	object->build_id = file->build_id;
	object->st = file->st;
	object->print = elf_file__fingerprint(file);
	if (objects->cache && file->build_id.size)
		object->debug = elf_file__private_debug_file(file, object->mmap.pid, object->mmap.path);
	if (objects->cache)
		object->file = take(file);
	return true;
}

bool recorded_objects__reach(struct recorded_objects *objects, struct recorded_object *object, s32 pid,
			     u64 start, u64 end)
{
	if (object->is_reached)
		return true;
	object->mmap.pid = pid;
	object->mmap.start = start;
	object->mmap.len = end - start;
	if (mmap__is_kernel_image(&object->mmap))
		build_id__of_running_kernel(&object->build_id);
	else if (text__equals(object->mmap.path, VDSO_NAME))
		build_id__of_running_vdso(&object->build_id);
	else if (mmap__is_user_file(&object->mmap) && !recorded_objects__open(objects, object))
		return false;

	object->is_reached = true;
	if (objects->cache && (object->build_id.size || (u64)object->st.st_size <= MAX_SIZE_PACKED_AT_ONCE))
		recorded_objects__queue(objects, object);
	return true;
}

/* ---- The end of a life, and of a file ---- */

static void recorded_objects__delete(struct recorded_objects *objects, struct recorded_object *object)
{
	objects->nr_bytes_packed -= object->packed.len;
	free((char *)object->mmap.path);
	elf_file__delete(object->file);
	elf_file__delete(object->debug);
	outbuf__exit(&object->packed);
	error__delete(object->failure);
	free(object);
}

void recorded_objects__sweep(struct recorded_objects *objects, u64 since)
{
	u64_vec ended __cleanup(vec__exit) = {};

	intmap__for_each(entry, &objects->all) {
		struct recorded_object *object = entry->value;

		if (object->nr_mappings || object->is_in_job)
			continue;
		if (object->last_needed < since)
			vec__push(&ended, entry->key);
		else if (object->file)
			recorded_objects__queue(objects, object);
	}
	vec__for_each(key, &ended)
		recorded_objects__delete(objects, intmap__remove(&objects->all, *key));
}

/* Without a build id the cache cannot have it, so if its path has lost it, it goes into the recording. */
static void recorded_objects__keep_if_gone(struct recorded_objects *objects, struct recorded_object *object,
					   struct outbuf *files)
{
	char *key __free = jit_file__object_key(&object->mmap.inode, object->mmap.path);

	if (object->is_ambiguous)
		jit_file__put(&(struct jit_file_id){ JIT_FILE_AMBIGUOUS, 0, key }, "\n", 1, files);
	if (object->is_ambiguous || recorded_object__is_at(object, ""))
		return;
	if (object->file)
		recorded_objects__pack(objects, object);
	outbuf__write(files, object->packed.data, object->packed.len);
	if (!object->packed.len)
		log__error(objects->log, LOG_LEVEL_WARNING,
			   error__hint(error__new("%s is gone, and has no build id to cache it by",
						  object->mmap.path),
				       "Link it with -Wl,--build-id."));
}

static struct error *recorded_objects__failure(struct recorded_objects *objects,
					       struct recorded_object *object)
{
	if (object->is_reached || !objects->cache || !object->build_id.size ||
	    build_id_cache__has(objects->cache, &object->build_id))
		return take(object->failure);
	return error__new("%s was gone before it could be read", object->mmap.path);
}

static void recorded_objects__report_failures(struct recorded_objects *objects,
					      const recorded_object_vec *needed)
{
	struct error *first = NULL;
	size_t nr = 0;

	vec__for_each(object, needed) {
		struct error *failure = recorded_objects__failure(objects, *object);

		nr += !!failure;
		first = error__first(first, failure);
	}
	first = error__prefix(first, "%zu object%s could not be kept in the build-id cache", nr,
			      text__plural(nr));
	if (first && !first->hint)
		first = error__hint(
			first,
			"Reports find symbols only in files that are still in place. -N skips the cache.");
	log__error(objects->log, LOG_LEVEL_WARNING, first);
}

/* What the present file needs counts as just used, and is never removed. */
static void recorded_objects__trim_cache(struct recorded_objects *objects, const recorded_object_vec *needed)
{
	time_t start = time(NULL);
	u64 size = 0;

	vec__for_each(object, needed)
		build_id_cache__touch(objects->cache, &(*object)->build_id);
	log__error(objects->log, LOG_LEVEL_WARNING,
		   build_id_cache__trim(objects->cache, objects->cache_limit, start, &size));
	if (size > objects->cache_limit)
		log__warning(objects->log,
			     "the build-id cache keeps %" PRIu64
			     " MB that are in use, which is more than buildid.max-size",
			     size / MB);
}

static void recorded_objects__mind_cache_size(struct recorded_objects *objects,
					      const recorded_object_vec *needed)
{
	u64 nr_bytes = objects->nr_bytes_cached;

	if (objects->cache_limit && nr_bytes > objects->nr_bytes_minded) {
		recorded_objects__trim_cache(objects, needed);
		objects->nr_bytes_minded = nr_bytes;
	} else if (nr_bytes - objects->nr_bytes_minded >= LARGE_COPY) {
		log__error(
			objects->log, LOG_LEVEL_WARNING,
			error__hint(error__new("copied %" PRIu64 " MB of programs and libraries to %s",
					       (nr_bytes - objects->nr_bytes_minded) / MB,
					       objects->cache->root),
				    "-N skips the cache, and 'perf config buildid.max-size=1G' limits it."));
		objects->nr_bytes_minded = nr_bytes;
	}
}

static void recorded_object__list(const struct recorded_object *object, struct outbuf *ids)
{
	const struct build_id_entry entry = {
		.pid = -1,
		.cpumode = object->mmap.cpumode,
		.id = object->build_id,
		.path = object->mmap.path,
		.has_fingerprint = object->print.code,
		.fingerprint = object->is_ambiguous ? (struct fingerprint){} : object->print,
	};

	build_id_entry__put(&entry, 0, ids);
}

/* Readers match the versions of one path to its build ids in this order. */
static int recorded_object__compare(const void *left, const void *right)
{
	const struct recorded_object *const *a = left, *const *b = right;

	return COMPARE((*a)->serial, (*b)->serial);
}

void recorded_objects__describe(struct recorded_objects *objects, u64 since, struct features *features,
				struct outbuf *files)
{
	struct outbuf *ids = features__set(features, FEATURE_BUILD_ID);
	recorded_object_vec needed __cleanup(vec__exit) = {};

	recorded_objects__wait(objects);
	recorded_objects__work(objects);
	recorded_objects__wait(objects);
	intmap__for_each(entry, &objects->all) {
		if (((struct recorded_object *)entry->value)->last_needed >= since)
			vec__push(&needed, entry->value);
	}
	vec__sort(&needed, recorded_object__compare);

	vec__for_each(object, &needed) {
		if ((*object)->build_id.size)
			recorded_object__list(*object, ids);
		else if (objects->cache && (*object)->print.code)
			recorded_objects__keep_if_gone(objects, *object, files);
	}
	if (!ids->len)
		features__remove(features, FEATURE_BUILD_ID);
	recorded_objects__report_failures(objects, &needed);
	recorded_objects__mind_cache_size(objects, &needed);
}

void recorded_objects__exit(struct recorded_objects *objects)
{
	job__wait(&objects->job);
	intmap__for_each(entry, &objects->all)
		recorded_objects__delete(objects, entry->value);
	intmap__exit(&objects->all);
	vec__exit(&objects->waiting);
	vec__exit(&objects->in_job);
}
