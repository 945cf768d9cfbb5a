// SPDX-License-Identifier: GPL-2.0
#include "util/record/objects.h"

#include <sys/mman.h>

#include "lib/text.h"
#include "util/symbol/cache.h"

struct recorded_object {
	struct mmap_record mmap; /* the first that named it; owns its path */
	bool is_wanted;
	struct error *failure; /* to cache it */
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

static void recorded_objects__want(struct recorded_objects *objects, struct recorded_object *object)
{
	if (!object->is_wanted)
		vec__push(&objects->waiting, object);
	object->is_wanted = true;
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

	if (!objects->config.only_sampled || task->already_running || task->pid == task->ppid)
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
	char *key __free = xasprintf("%s %" PRIu64 " %s", build_id__text(&mmap->build_id).hex,
				     mmap->inode.inode, mmap->path);
	struct recorded_object **slot =
		vec__slot(&objects->all, strpool__id(&objects->keys, key, strlen(key)));

	if (!*slot) {
		*slot = xnew(struct recorded_object);
		(*slot)->mmap = *mmap;
		(*slot)->mmap.path = xstrdup(mmap__is_kernel_image(mmap) ? KERNEL_NAME : mmap->path);
	}
	return *slot;
}

void recorded_objects__note_mmap(struct recorded_objects *objects, const struct mmap_record *mmap)
{
	bool is_user = mmap->cpumode == PERF_RECORD_MISC_USER;
	bool is_file = mmap->path[0] == '/' && mmap->path[1] != '/';
	struct recorded_process *process;
	struct recorded_object *object;

	if (is_user ? !(mmap->prot & PROT_EXEC) || !(is_file || text__equals(mmap->path, VDSO_NAME)) :
		      !objects->config.has_kernel)
		return;
	object = recorded_objects__findnew(objects, mmap);
	if (object->is_wanted)
		return;

	process = is_user && objects->config.only_sampled ? recorded_objects__process(objects, mmap->pid) :
							    NULL;
	if (process && !process->is_sampled)
		vec__push(&process->unwanted, object);
	else
		recorded_objects__want(objects, object);
}

/* The path may mean another file to us than to the process, or no longer exist. */
static struct error *take_file(struct mmap_record *mmap, bool fill_cache)
{
	char *mapped __free = xasprintf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, mmap->pid, mmap->start,
					mmap->start + mmap->len);
	char *rooted __free = xasprintf("/proc/%d/root%s", mmap->pid, mmap->path);
	const char *sources[] = { mmap->path, rooted, mapped };

	array__for_each(source, sources) {
		struct build_id id = {};

		if (error__discard(build_id__of_file(*source, &id)) || !id.size)
			continue;
		if (!mmap->build_id.size)
			mmap->build_id = id;
		if (build_id__equals(&id, &mmap->build_id))
			return fill_cache ? build_id_cache__add_file(mmap->path, *source, &id) : NULL;
	}
	if (!mmap->build_id.size || !fill_cache)
		return NULL;
	return error__new("%s is gone or has changed", mmap->path);
}

static struct error *take_object(struct mmap_record *mmap, bool fill_cache)
{
	if (mmap__is_kernel_image(mmap)) {
		build_id__of_running_kernel(&mmap->build_id);
		return fill_cache ? build_id_cache__add_kallsyms() : NULL;
	}
	if (text__equals(mmap->path, VDSO_NAME)) {
		build_id__of_running_vdso(&mmap->build_id);
		return fill_cache ? build_id_cache__add_vdso() : NULL;
	}

	/* A module's symbols are in kallsyms. */
	return mmap->cpumode == PERF_RECORD_MISC_USER ? take_file(mmap, fill_cache) : NULL;
}

static void take_objects_in_hand(void *context)
{
	struct recorded_objects *objects = context;

	vec__for_each(object, &objects->in_hand)
		(*object)->failure = take_object(&(*object)->mmap, objects->config.fill_cache);
	objects->in_hand.nr = 0;
	objects->is_busy = false;
}

void recorded_objects__work(struct recorded_objects *objects)
{
	if (objects->is_busy || !objects->waiting.nr)
		return;
	job__wait(&objects->job);
	swap(objects->waiting, objects->in_hand);
	objects->is_busy = true;
	job__start(&objects->job, take_objects_in_hand, objects);
}

static void recorded_objects__report_failures(struct recorded_objects *objects)
{
	struct error *first = NULL;
	size_t nr = 0;

	vec__for_each(object, &objects->all) {
		nr += !!(*object)->failure;
		first = error__first(first, take((*object)->failure));
	}
	first = error__prefix(first, "%zu object%s could not be kept in the build-id cache", nr,
			      text__plural(nr));
	log__error(
		objects->log, LOG_LEVEL_WARNING,
		error__hint(
			first,
			"Reports find symbols only in files that are still in place. -N skips the cache."));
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
		error__delete((*object)->failure);
		free(*object);
	}
	intmap__exit(&objects->processes);
	vec__exit(&objects->all);
	vec__exit(&objects->waiting);
	vec__exit(&objects->in_hand);
	strpool__exit(&objects->keys);
}
