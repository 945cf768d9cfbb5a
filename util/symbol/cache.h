/* SPDX-License-Identifier: GPL-2.0 */
/* The build-id cache, usually in ~/.debug, laid out as upstream lays it out. */
#pragma once

#include "util/data/build-id.h"

struct elf_file;

/* Where the cache is. A NULL pointer to one stands for a cache that is off. */
struct build_id_cache {
	char *root;	/* NULL if it is off, or if there is no home folder to keep it in */
	bool is_off;	/* the user has named /dev/null, which is upstream's way to want none */
	bool is_chosen; /* the user has named the folder */
};

/* `folder` is the user's choice; NULL or "" stands for ~/.debug. */
void build_id_cache__init(struct build_id_cache *cache, const char *folder);
void build_id_cache__exit(struct build_id_cache *cache);

/* Fails if another user owns it, who could then make us write to any file, or show any name. */
struct error *build_id_cache__check_owner(const struct build_id_cache *cache) __must_check;

#define KERNEL_NAME "[kernel.kallsyms]"
#define VDSO_NAME "[vdso]"

/* Each leaves the id empty if there is none. A module's name is as in /proc/modules. */
struct error *build_id__of_file(const char *path, struct build_id *id) __must_check;
void build_id__of_running_kernel(struct build_id *id);
void build_id__of_running_module(const char *name, struct build_id *id);
void build_id__of_running_vdso(struct build_id *id);

/*
 * Stores the file, which may be gone from its path, for the object that recordings call `path`. `name` is
 * CACHED_ELF or CACHED_DEBUG. Fails if its build id is not `id`. Only `replace` overwrites a sound copy;
 * otherwise a different program with the same id is stored beside it (see fingerprint.h).
 */
struct error *build_id_cache__add_elf(const struct build_id_cache *cache, const char *path,
				      const struct elf_file *file, const struct build_id *id,
				      const char *name, bool replace) __must_check;

/* Stores the .dwp or the .dwo files that the DWARF in `file` refers to, if any. `file` may be NULL. */
struct error *build_id_cache__add_split_dwarf(const struct build_id_cache *cache, const char *path,
					      const struct elf_file *file) __must_check;

/* Marks an object as just used, for build_id_cache__trim(). */
void build_id_cache__touch(const struct build_id_cache *cache, const struct build_id *id);

/* Whether this very file is there. If so, it is marked too. */
bool build_id_cache__has_copy(const struct build_id_cache *cache, const struct elf_file *file);

/* Whether a program or library with that id is there. */
bool build_id_cache__has(const struct build_id_cache *cache, const struct build_id *id);

/* Store the running kernel's symbols, and this process's vdso. Quick when they are there already. */
struct error *build_id_cache__add_kallsyms(const struct build_id_cache *cache) __must_check;
struct error *build_id_cache__add_vdso(const struct build_id_cache *cache) __must_check;

/* The names that an object's files have in its folder. */
#define CACHED_ELF "elf"
#define CACHED_DEBUG "debug"
#define CACHED_VDSO "vdso"
#define CACHED_KALLSYMS "kallsyms"

/* A copy of the root, which the caller frees; or an error that says how to get a cache. */
struct error *build_id_cache__root(const struct build_id_cache *cache, char **root) __must_check;

/* Where the id's link leads, relative to the root; NULL if that is nowhere, or out of the cache. */
char *build_id_cache__folder(const char *root, const struct build_id *id) __must_check;

/* ROOT/.build-id/ab/cdef...SUFFIX, as in the cache and in /usr/lib/debug. The caller frees it. */
char *build_id__path(const struct build_id *id, const char *root, const char *suffix) __must_check;
