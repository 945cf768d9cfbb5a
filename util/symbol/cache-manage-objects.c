// SPDX-License-Identifier: GPL-2.0
/* From an object, through the usual search, to its files in the cache. */
#include <errno.h>

#include "util/symbol/cache-manage.h"
#include "util/symbol/state.h"

struct build_id object__identify(struct object *object)
{
	const struct object_facts *facts = &object__state(object)->facts;
	struct build_id id = object->build_id;
	const struct elf_file *file;

	if (id.size)
		return id;

	if (object->kind == OBJECT_KERNEL && kernel__is_running(facts->kernel)) {
		build_id__of_running_kernel(&id);
	} else if (object->kind == OBJECT_MODULE && kernel__is_running(facts->kernel)) {
		char *name __free = xstrndup(facts->module + 1, strlen(facts->module) - 2);

		build_id__of_running_module(name, &id);
	}
	file = id.size ? NULL : object_state__main_file(object__state(object));
	return file ? file->build_id : id;
}

static bool is_cached(const struct build_id_cache *cache, const struct build_id *id, const char *name)
{
	char *link __free = cache && cache->root ? build_id__path(id, cache->root, "") : NULL;
	char *path __free = link ? xasprintf("%s/%s", link, name) : NULL;

	return path && !access(path, R_OK);
}

static struct elf_file *object__open_shared_debug(struct object *object)
{
	const struct elf_file *file = object_state__main_file(object__state(object));

	if (file && !file->has_dwarf)
		file = object_state__debug_file(object__state(object));
	return file ? search__shared_file(object__state(object), file) : NULL;
}

struct build_id object__shared_debug_id(struct object *object)
{
	struct elf_file *shared __elf_file = object__open_shared_debug(object);

	return shared ? shared->build_id : (struct build_id){};
}

static struct error *object__cache_debug_files(struct object *object, const struct build_id *id, bool replace)
{
	const struct build_id_cache *cache = object__state(object)->context->config->cache;
	const struct elf_file *debug = object_state__debug_file(object__state(object));
	struct elf_file *shared __elf_file = object__open_shared_debug(object);

	if (debug && build_id__equals(&debug->build_id, id))
		TRY(build_id_cache__add_elf(cache, object->path, debug, id, CACHED_DEBUG, replace));
	TRY(build_id_cache__add_split_dwarf(cache, object->path,
					    debug ?: object_state__main_file(object__state(object))));
	if (!shared || !shared->path)
		return NULL;
	return build_id_cache__add_elf(cache, shared->path, shared, &shared->build_id, CACHED_ELF, false);
}

static struct error *cache_kernel(const struct build_id_cache *cache, const struct build_id *id)
{
	struct build_id running;

	build_id__of_running_kernel(&running);
	if (build_id__equals(id, &running))
		TRY(build_id_cache__add_kallsyms(cache));
	if (is_cached(cache, id, CACHED_KALLSYMS) || is_cached(cache, id, CACHED_ELF))
		return NULL;
	return error__new("the kernel's symbols are not in the cache, and this machine does not show them");
}

struct error *object__cache(struct object *object)
{
	const struct build_id_cache *cache = object__state(object)->context->config->cache;
	struct build_id id = object__identify(object);
	const struct elf_file *file;

	if (!id.size)
		return error__new("%s has no build id", object->name);
	if (object->kind == OBJECT_KERNEL)
		return cache_kernel(cache, &id);

	file = object_state__main_file(object__state(object));
	if (!file)
		return error__new("%s %s", object->name,
				  object__state(object)->search.trouble == OBJECT_REBUILT ?
					  "has changed since it was recorded, and is not in the cache" :
					  "is neither in its place nor in the cache");
	if (object->kind == OBJECT_VDSO)
		return is_cached(cache, &id, CACHED_VDSO) ? NULL : build_id_cache__add_vdso(cache);
	TRY(build_id_cache__add_elf(cache, object->path, file, &id, CACHED_ELF, false));
	return object__cache_debug_files(object, &id, false);
}

DEFINE_CLEANUP(struct objects, objects__delete)

struct error *build_id_cache__add_path(const struct build_id_cache *cache, const char *path, bool replace,
				       struct build_id *id)
{
	const struct symbol_config config = { .cache = cache };
	struct objects *objects __cleanup(objects__deletep) = NULL;
	struct object *object __cleanup(object__putp) = NULL;
	struct elf_file *file __elf_file = NULL;
	char *real __free = realpath(path, NULL);

	if (!real)
		return error__from_errno(errno, "cannot open %s", path);
	TRY(elf_file__open(real, &file));
	*id = file->build_id;
	if (!id->size)
		return error__hint(error__new("%s has no build id", path), "Link it with -Wl,--build-id.");
	TRY(build_id_cache__add_elf(cache, real, file, id, CACHED_ELF, replace));

	TRY(objects__new(&config, NULL, &objects));
	object = objects__findnew(objects, &(struct mmap_record){ .path = real, .build_id = *id });
	return object__cache_debug_files(object, id, replace);
}
