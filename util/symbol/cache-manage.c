// SPDX-License-Identifier: GPL-2.0
/* The cache as a tree of folders. */
#include "util/symbol/cache-manage.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"
#include "util/symbol/dwarf/split.h"

#define FOLDER_MODE 0755

static const char *const cached_names[] = { CACHED_ELF, CACHED_DEBUG, CACHED_VDSO, CACHED_KALLSYMS };

bool build_id__parse(struct build_id *id, const char *text)
{
	size_t len = strlen(text);

	*id = (struct build_id){};
	if (!len || len % 2 || len / 2 > BUILD_ID_MAX_SIZE || strspn(text, "0123456789abcdefABCDEF") != len)
		return false;
	for (; *text; text += 2)
		id->bytes[id->size++] = strtoul((char[]){ text[0], text[1], 0 }, NULL, 16);
	return true;
}

static mode_t __printf(1, 2) type_of(const char *format, ...)
{
	char *path __free = NULL;
	struct stat st;
	va_list args;

	va_start(args, format);
	path = xvasprintf(format, args);
	va_end(args);
	return lstat(path, &st) ? 0 : st.st_mode & S_IFMT;
}

static bool cache_listing__has_files(const struct cache_listing *listing, const char *folder)
{
	array__for_each(name, cached_names) {
		if (type_of("%s/%s/%s", listing->root, folder, *name) == S_IFREG)
			return true;
	}
	return false;
}

/* Adds `folder` if it holds an object. */
static bool cache_listing__consider(struct cache_listing *listing, const char *folder, mode_t type)
{
	char *parent __free = path__dirname(folder), *linked __free = NULL;
	struct cached_object object = {};

	if ((type != S_IFDIR && type != S_IFREG) || !build_id__parse(&object.id, path__basename(folder)))
		return false;
	linked = build_id_cache__folder(listing->root, &object.id);
	object.is_linked = linked && text__equals(linked, folder);
	if (!object.is_linked && !cache_listing__has_files(listing, folder))
		return false;

	object.path = xasprintf("%s%s", parent[0] == '[' ? "" : "/", parent);
	object.folder = xstrdup(folder);
	vec__push(&listing->objects, object);
	return true;
}

/* Looks through one folder, whose name is "" or ends with a slash, and adds those below it to `todo`. */
static struct error *cache_listing__scan(struct cache_listing *listing, const char *prefix, string_vec *todo)
{
	char *path __free = xasprintf("%s/%s", listing->root, prefix);
	DIR *directory = opendir(path);

	if (!directory)
		return error__from_errno(errno, "cannot read %s", path);
	for (const struct dirent *entry; (entry = readdir(directory));) {
		char *folder __free = xasprintf("%s%s", prefix, entry->d_name);
		mode_t type = type_of("%s/%s", listing->root, folder);

		if (text__equals(entry->d_name, ".") || text__equals(entry->d_name, "..") ||
		    text__equals(folder, CACHE_LINKS))
			continue;
		if (!cache_listing__consider(listing, folder, type) && type == S_IFDIR)
			vec__push(todo, xasprintf("%s/", folder));
	}
	closedir(directory);
	return NULL;
}

static int cached_object__compare(const void *left, const void *right)
{
	const struct cached_object *a = left, *b = right;

	return strcmp(a->path, b->path) ?: strcmp(a->folder, b->folder);
}

struct error *cache_listing__read(struct cache_listing *listing, const char *root)
{
	string_vec todo __cleanup(string_vec__exit) = {};

	listing->root = xstrdup(root);

	/* Without the links it is some other folder, and nothing in it is ours. */
	if (type_of("%s/" CACHE_LINKS, listing->root) != S_IFDIR)
		return NULL;

	vec__push(&todo, xstrdup(""));
	for (size_t i = 0; i < todo.nr; i++)
		TRY(cache_listing__scan(listing, todo.at[i], &todo));
	vec__sort(&listing->objects, cached_object__compare);
	return NULL;
}

void cache_listing__exit(struct cache_listing *listing)
{
	vec__for_each(object, &listing->objects) {
		free(object->path);
		free(object->folder);
	}
	vec__exit(&listing->objects);
	free(take(listing->root));
}

/* Cuts the path short as it goes. */
static void remove_empty_parents(char *path, size_t root_len)
{
	for (char *slash; (slash = strrchr(path, '/')) && slash > path + root_len;) {
		*slash = '\0';
		if (rmdir(path))
			return;
	}
}

struct error *cache_listing__remove(const struct cache_listing *listing, const struct cached_object *object)
{
	char *link __free = build_id__path(&object->id, listing->root, ""),
		   *links __free = path__dirname(link);
	char *folder __free = xasprintf("%s/%s", listing->root, object->folder);

	TRY(file__remove_tree(folder));
	remove_empty_parents(folder, strlen(listing->root));
	if (object->is_linked && type_of("%s", links) == S_IFDIR) {
		if (unlink(link))
			return error__from_errno(errno, "cannot remove %s", link);
		rmdir(links);
	}
	return NULL;
}

struct error *cache_listing__remove_links(const struct cache_listing *listing)
{
	char *links __free = xasprintf("%s/" CACHE_LINKS, listing->root);

	return type_of("%s", links) == S_IFDIR ? file__remove_tree(links) : NULL;
}

static struct error *link_folder(const char *root, const char *folder, const struct build_id *id)
{
	char *link __free = build_id__path(id, root, ""), *links __free = path__dirname(link);
	char *target __free = xasprintf("../../%s", folder);

	TRY(file__make_directories(links, FOLDER_MODE));
	unlink(link);
	return symlink(target, link) ? error__from_errno(errno, "cannot create %s", link) : NULL;
}

static struct error *move_file(const char *from, const char *to_folder, const char *name)
{
	char *to __free = xasprintf("%s/%s", to_folder, name);

	return rename(from, to) ? error__from_errno(errno, "cannot create %s", to) : NULL;
}

static bool is_cached_name(const char *name)
{
	array__for_each(known, cached_names) {
		if (text__equals(name, *known))
			return true;
	}
	return text__starts_with(name, CACHED_ELF ".") || text__starts_with(name, SPLIT_COPY_PREFIX);
}

struct error *cache_listing__move(const struct cache_listing *listing, const struct cached_object *object,
				  const char *root)
{
	char *present __free = build_id_cache__folder(root, &object->id);
	bool joins = present && type_of("%s/%s", root, present) == S_IFDIR;
	char *to __free = xasprintf("%s/%s", root, joins ? present : object->folder);
	char *from __free = xasprintf("%s/%s", listing->root, object->folder);
	string_vec names __cleanup(string_vec__exit) = {};

	TRY(file__make_directories(to, FOLDER_MODE));
	if (type_of("%s", from) == S_IFREG)
		TRY(move_file(from, to,
			      text__equals(object->path, KERNEL_NAME) ? CACHED_KALLSYMS :
			      text__equals(object->path, VDSO_NAME)   ? CACHED_VDSO :
									CACHED_ELF));
	directory__list(&names, "%s", from);
	vec__for_each(name, &names) {
		char *file __free = xasprintf("%s/%s", from, *name);

		if (is_cached_name(*name) && type_of("%s", file) == S_IFREG)
			TRY(move_file(file, to, *name));
	}
	return joins ? NULL : link_folder(root, object->folder, &object->id);
}

struct cache_usage {
	const struct cached_object *object;
	time_t last_use;
	u64 size;
};

static int cache_usage__compare(const void *left, const void *right)
{
	const struct cache_usage *a = left, *b = right;

	return COMPARE(a->last_use, b->last_use);
}

static struct cache_usage cache_listing__measure(const struct cache_listing *listing,
						 const struct cached_object *object)
{
	char *folder __free = xasprintf("%s/%s", listing->root, object->folder);
	string_vec names __cleanup(string_vec__exit) = {};
	struct cache_usage usage = { object };
	struct stat st;

	if (!lstat(folder, &st))
		usage = (struct cache_usage){ object, st.st_mtime, S_ISREG(st.st_mode) ? st.st_size : 0 };
	directory__list(&names, "%s", folder);
	vec__for_each(name, &names) {
		char *file __free = xasprintf("%s/%s", folder, *name);

		usage.size += lstat(file, &st) ? 0 : st.st_size;
	}

	/* A kernel's symbols cannot be had again once it no longer runs. */
	if (object->path[0] == '[')
		usage.last_use = time(NULL);
	return usage;
}

struct error *build_id_cache__trim(const struct build_id_cache *cache, u64 limit, time_t spared_since,
				   u64 *size)
{
	struct cache_listing listing __cache_listing = {};
	VEC(struct cache_usage) usages __cleanup(vec__exit) = {};

	*size = 0;
	TRY(build_id_cache__check_owner(cache));
	TRY(cache_listing__read(&listing, cache->root));
	vec__for_each(object, &listing.objects) {
		vec__push(&usages, cache_listing__measure(&listing, object));
		*size += vec__last(&usages).size;
	}
	vec__sort(&usages, cache_usage__compare);
	vec__for_each(usage, &usages) {
		if (*size <= limit || usage->last_use >= spared_since)
			break;
		TRY(cache_listing__remove(&listing, usage->object));
		*size -= usage->size;
	}
	return NULL;
}
