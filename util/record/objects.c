// SPDX-License-Identifier: GPL-2.0
#include "util/record/objects.h"

#include <sys/mman.h>

#include "lib/clock.h"
#include "lib/text.h"
#include "util/symbol/cache.h"
#include "util/symbol/mapped-file.h"

#define MAX_KEPT_BYTES (256 * MB)
#define MIN_TIMEOUT_MS 10
#define MAX_TIMEOUT_MS 100

/* Reused pids can make a circle of parents. */
#define MAX_ANCESTORS 16

struct recorded_object {
	struct mmap_record mmap; /* the last that named it before it was in reach; owns its path */
	bool is_wanted, is_reached;
	struct elf_file *file, *debug; /* until they are cached; with no build id, until the end */
	struct error *failure;	       /* to cache it */
};

/* Rings are not drained in time order, so any of these may be learnt first. */
struct recorded_process {
	bool is_sampled;
	s32 parent;		      /* whose mappings it started with, or 0 */
	recorded_object_vec unwanted; /* so far */
};

static bool mmap__is_kernel_image(const struct mmap_record *mmap)
{
	return text__starts_with(mmap->path, KERNEL_NAME);
}

static struct recorded_process *recorded_objects__process(struct recorded_objects *objects, s32 pid)
{
	struct recorded_process *process = intmap__find(&objects->processes, pid);

	if (!process) {
		process = xnew(struct recorded_process);
		intmap__set(&objects->processes, pid, process);
	}
	return process;
}

static bool mmap__is_user_file(const struct mmap_record *mmap)
{
	return mmap->cpumode == PERF_RECORD_MISC_USER && mmap->path[0] == '/' && mmap->path[1] != '/';
}

/* If the process is gone, one that it came from may still see the same files. */
static bool recorded_objects__reach(struct recorded_objects *objects, struct recorded_object *object)
{
	struct mmap_record mmap = object->mmap;

	for (int i = 0; i < MAX_ANCESTORS && mmap.pid > 0; i++) {
		object->file = elf_file__of_mapping(&mmap);
		if (object->file) {
			object->mmap.build_id = object->file->build_id;
			if (objects->config.cache && object->file->build_id.size)
				object->debug =
					elf_file__private_debug_file(object->file, mmap.pid, mmap.path);
			return true;
		}
		mmap.pid = recorded_objects__process(objects, mmap.pid)->parent;
	}
	return false;
}

static void recorded_objects__want(struct recorded_objects *objects, struct recorded_object *object)
{
	object->is_wanted = true;
	if (object->is_reached)
		return;
	object->is_reached = !mmap__is_user_file(&object->mmap) || recorded_objects__reach(objects, object);
	if (object->is_reached)
		vec__push(&objects->waiting, object);
}

void recorded_objects__note_sample(struct recorded_objects *objects, s32 pid)
{
	while (objects->config.only_sampled && pid > 0) {
		struct recorded_process *process = recorded_objects__process(objects, pid);

		if (process->is_sampled)
			return;
		process->is_sampled = true;
		vec__for_each(object, &process->unwanted)
			recorded_objects__want(objects, *object);
		vec__exit(&process->unwanted);
		pid = process->parent;
	}
}

void recorded_objects__note_fork(struct recorded_objects *objects, const struct task_record *task)
{
	struct recorded_process *child;

	if (task->already_running || task->pid == task->ppid)
		return;
	child = recorded_objects__process(objects, task->pid);
	child->parent = task->ppid;
	if (child->is_sampled)
		recorded_objects__note_sample(objects, task->ppid);
}

/* One path can name several objects, as when a program is rebuilt. */
static struct recorded_object *recorded_objects__findnew(struct recorded_objects *objects,
							 const struct mmap_record *mmap)
{
	char *key __free = xasprintf("%s %" PRIu64 ".%" PRIu64 " %s", build_id__text(&mmap->build_id).hex,
				     mmap->inode.inode, mmap->inode.generation, mmap->path);
	struct recorded_object **slot =
		vec__slot(&objects->all, strpool__id(&objects->keys, key, strlen(key)));

	if (!*slot) {
		*slot = xnew(struct recorded_object);
		(*slot)->mmap = *mmap;
		(*slot)->mmap.path = xstrdup(mmap__is_kernel_image(mmap) ? KERNEL_NAME : mmap->path);
	} else if (!(*slot)->is_reached) {
		(*slot)->mmap.pid = mmap->pid;
		(*slot)->mmap.start = mmap->start;
		(*slot)->mmap.len = mmap->len;
	}
	return *slot;
}

void recorded_objects__note_mmap(struct recorded_objects *objects, const struct mmap_record *mmap)
{
	bool is_user = mmap->cpumode == PERF_RECORD_MISC_USER;
	struct recorded_process *process;
	struct recorded_object *object;

	if (is_user && (!(mmap->prot & PROT_EXEC) || recorded_jits__note_mmap(&objects->jits, mmap)))
		return;
	if (is_user ? !mmap__is_user_file(mmap) && !text__equals(mmap->path, VDSO_NAME) :
		      !objects->config.has_kernel)
		return;
	objects->last_mmap_time = clock__now();
	object = recorded_objects__findnew(objects, mmap);
	if (object->is_reached)
		return;

	process = is_user && objects->config.only_sampled ? recorded_objects__process(objects, mmap->pid) :
							    NULL;
	if (process && !process->is_sampled)
		vec__push(&process->unwanted, object);
	else
		recorded_objects__want(objects, object);
}

static struct error *recorded_object__cache_files(struct recorded_object *object,
						  const struct build_id_cache *cache)
{
	struct elf_file *file __elf_file = object->mmap.build_id.size ? take(object->file) : NULL;
	struct elf_file *debug __elf_file = take(object->debug);

	if (!file || !cache)
		return NULL;
	TRY(build_id_cache__add_elf(cache, object->mmap.path, file, &file->build_id, CACHED_ELF, false));
	if (debug && debug->build_id.size)
		TRY(build_id_cache__add_elf(cache, object->mmap.path, debug, &file->build_id, CACHED_DEBUG,
					    false));
	return NULL;
}

static struct error *recorded_object__take(struct recorded_object *object, const struct build_id_cache *cache)
{
	struct mmap_record *mmap = &object->mmap;

	if (mmap__is_kernel_image(mmap)) {
		build_id__of_running_kernel(&mmap->build_id);
		return cache ? build_id_cache__add_kallsyms(cache) : NULL;
	}
	if (text__equals(mmap->path, VDSO_NAME)) {
		build_id__of_running_vdso(&mmap->build_id);
		return cache ? build_id_cache__add_vdso(cache) : NULL;
	}

	/* A module has no file: its symbols are in kallsyms. */
	return recorded_object__cache_files(object, cache);
}

static void take_objects_of_job(void *context)
{
	struct recorded_objects *objects = context;

	vec__for_each(object, &objects->in_job)
		(*object)->failure = recorded_object__take(*object, objects->config.cache);
	objects->in_job.nr = 0;
	objects->is_busy = false;
}

void recorded_objects__work(struct recorded_objects *objects)
{
	recorded_jits__watch_clocks(&objects->jits, objects->config.evsel);
	if (objects->is_busy || !objects->waiting.nr)
		return;
	job__wait(&objects->job);
	swap(objects->waiting, objects->in_job);
	objects->is_busy = true;
	job__start(&objects->job, take_objects_of_job, objects);
}

/* Processes come in bursts, so this grows with the time since the last. */
int recorded_objects__timeout_ms(const struct recorded_objects *objects, int limit_ms)
{
	u64 quiet_ms = objects->last_mmap_time ? (clock__now() - objects->last_mmap_time) / NSEC_PER_MSEC : 0;

	return min(limit_ms, (int)min(MIN_TIMEOUT_MS + quiet_ms / 4, MAX_TIMEOUT_MS));
}

static struct error *recorded_object__failure(struct recorded_object *object,
					      const struct build_id_cache *cache)
{
	const struct mmap_record *mmap = &object->mmap;

	if (object->is_reached || !object->is_wanted || !cache || !mmap->build_id.size ||
	    build_id_cache__has(cache, &mmap->build_id))
		return take(object->failure);
	return error__new("%s was gone before it could be read", mmap->path);
}

static void recorded_objects__report_failures(struct recorded_objects *objects)
{
	struct error *first = NULL;
	size_t nr = 0;

	vec__for_each(object, &objects->all) {
		struct error *failure = recorded_object__failure(*object, objects->config.cache);

		nr += !!failure;
		first = error__first(first, failure);
	}
	first = error__prefix(first, "%zu object%s could not be kept in the build-id cache", nr,
			      text__plural(nr));
	log__error(
		objects->log, LOG_LEVEL_WARNING,
		error__hint(
			first,
			"Reports find symbols only in files that are still in place. -N skips the cache."));
}

static bool process_is_wanted(void *context, s32 pid)
{
	struct recorded_objects *objects = context;

	return !objects->config.only_sampled || recorded_objects__process(objects, pid)->is_sampled;
}

/* Without a build id the cache cannot have it, so if its path has lost it, it goes into the recording. */
static void recorded_object__keep_if_gone(const struct recorded_object *object, struct outbuf *feature,
					  struct log *log)
{
	const struct elf_file *file = object->file;
	char *key __free = NULL;
	struct stat st;

	if (!file ||
	    (!stat(object->mmap.path, &st) && st.st_dev == file->st.st_dev && st.st_ino == file->st.st_ino))
		return;
	key = jit_file__object_key(&object->mmap.inode, object->mmap.path);
	if (feature->len >= MAX_KEPT_BYTES || !elf_file__is_readable(file))
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("%s is gone, and has no build id to cache it by",
						  object->mmap.path),
				       "Link it with -Wl,--build-id."));
	else
		jit_file__put(&(struct jit_file_id){ JIT_FILE_OBJECT, 0, key }, file->image, file->size,
			      feature);
}

static void recorded_objects__keep_files(struct recorded_objects *objects, struct features *features)
{
	struct outbuf *feature = features__set(features, FEATURE_JIT_FILES);

	vec__for_each(object, &objects->all) {
		if (objects->config.cache)
			recorded_object__keep_if_gone(*object, feature, objects->log);
	}
	recorded_jits__save(&objects->jits, objects->config.evsel, feature, process_is_wanted, objects);
	if (!feature->len)
		features__remove(features, FEATURE_JIT_FILES);
}

void recorded_objects__finish(struct recorded_objects *objects, struct features *features)
{
	struct outbuf *body = features__set(features, FEATURE_BUILD_ID);

	job__wait(&objects->job);
	recorded_objects__work(objects);
	job__wait(&objects->job);

	vec__for_each(object, &objects->all) {
		const struct mmap_record *mmap = &(*object)->mmap;
		struct build_id_entry entry = { -1, mmap->cpumode, mmap->build_id, mmap->path };

		if ((*object)->is_wanted && entry.id.size)
			build_id_entry__put(&entry, 0, body);
	}
	if (!body->len)
		features__remove(features, FEATURE_BUILD_ID);
	recorded_objects__keep_files(objects, features);
	recorded_objects__report_failures(objects);
}

void recorded_objects__exit(struct recorded_objects *objects)
{
	job__wait(&objects->job);
	intmap__for_each(entry, &objects->processes) {
		struct recorded_process *process = entry->value;

		vec__exit(&process->unwanted);
		free(process);
	}
	vec__for_each(object, &objects->all) {
		free((char *)(*object)->mmap.path);
		elf_file__delete((*object)->file);
		elf_file__delete((*object)->debug);
		error__delete((*object)->failure);
		free(*object);
	}
	recorded_jits__exit(&objects->jits);
	intmap__exit(&objects->processes);
	vec__exit(&objects->all);
	vec__exit(&objects->waiting);
	vec__exit(&objects->in_job);
	strpool__exit(&objects->keys);
}
