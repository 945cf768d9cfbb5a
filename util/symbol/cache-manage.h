/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking through a build-id cache, and changing it by whole objects. Only what a walk of its folders
 * finds is ever removed, and the walk follows no link, so no name can lead elsewhere.
 */
#pragma once

#include "util/symbol/cache.h"
#include "util/symbol/object.h"

#define CACHE_LINKS ".build-id"

/* Takes the whole text, as pairs of hexadecimal digits. */
bool build_id__parse(struct build_id *id, const char *text);

struct cached_object {
	struct build_id id;
	char *path;	/* what recordings call it */
	char *folder;	/* relative to the root; in old caches, a file */
	bool is_linked; /* readers find it; otherwise a twin under another path has taken its link */
};

/* A zeroed listing is empty. */
struct cache_listing {
	char *root;
	VEC(struct cached_object) objects; /* sorted by path */
};

/* `root` is NULL for the user's cache. A cache that does not exist is empty. */
struct error *cache_listing__read(struct cache_listing *listing, const char *root) __must_check;
void cache_listing__exit(struct cache_listing *listing);
#define __cache_listing __cleanup(cache_listing__exit)

/* These change the cache, and not the listing. */
struct error *cache_listing__remove(const struct cache_listing *listing, const struct cached_object *object)
	__must_check;
struct error *cache_listing__remove_links(const struct cache_listing *listing) __must_check;

/* Moves an object's files to the cache at `root`, which is on the same file system. */
struct error *cache_listing__move(const struct cache_listing *listing, const struct cached_object *object,
				  const char *root) __must_check;

/*
 * Removes the objects that were recorded longest ago, until the cache is no larger than `limit`. Those that
 * were recorded at or after `spared_since` stay. Sets `*size` to what is left.
 */
struct error *build_id_cache__trim(const struct build_id_cache *cache, u64 limit, time_t spared_since,
				   u64 *size) __must_check;

/* Stores an ELF file and its debug files. With `replace`, a cached file of the same build id gives way. */
struct error *build_id_cache__add_path(const struct build_id_cache *cache, const char *path, bool replace,
				       struct build_id *id) __must_check;

/* The recorded build id or, lacking one, that of the file or kernel that a report here would use. */
struct build_id object__identify(struct object *object);

/* Stores what a report needs of an object, wherever that is found. Fails if it is not to be had. */
struct error *object__cache(struct object *object) __must_check;

/* The build id of the file that dwz split off its debug information; empty if there is none. */
struct build_id object__shared_debug_id(struct object *object);
