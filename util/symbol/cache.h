/* SPDX-License-Identifier: GPL-2.0 */
/* The build-id cache, in $PERF_BUILDID_DIR or ~/.debug, laid out as upstream lays it out. */
#pragma once

#include "util/data/build-id.h"

struct elf_file;

#define KERNEL_NAME "[kernel.kallsyms]"
#define VDSO_NAME "[vdso]"

/* Each leaves the id empty if there is none. A module's name is as in /proc/modules. */
struct error *build_id__of_file(const char *path, struct build_id *id) __must_check;
void build_id__of_running_kernel(struct build_id *id);
void build_id__of_running_module(const char *name, struct build_id *id);
void build_id__of_running_vdso(struct build_id *id);

/*
 * Stores the file, which may be gone from its path, for the object that recordings call `path`. `name` is
 * CACHED_ELF or CACHED_DEBUG. Fails if its build id is not `id`. Only `replace` overwrites a sound copy.
 */
struct error *build_id_cache__add_elf(const char *path, const struct elf_file *file,
				      const struct build_id *id, const char *name, bool replace) __must_check;

/* Whether a program or library is there. */
bool build_id_cache__has(const struct build_id *id);

/* Store the running kernel's symbols, and this process's vdso. Quick when they are there already. */
struct error *build_id_cache__add_kallsyms(void) __must_check;
struct error *build_id_cache__add_vdso(void) __must_check;

/* The names that an object's files have in its folder. */
#define CACHED_ELF "elf"
#define CACHED_DEBUG "debug"
#define CACHED_VDSO "vdso"
#define CACHED_KALLSYMS "kallsyms"

/* The user has named /dev/null as the cache, which is upstream's way to want none. */
bool build_id_cache__is_off(void);

/* The caller frees it. NULL if the environment names none. */
char *build_id_cache__directory(void) __must_check;

/* The same, for those who cannot do without it. */
struct error *build_id_cache__root(char **root) __must_check;

/* Where the id's link leads, relative to the root; NULL if that is nowhere, or out of the cache. */
char *build_id_cache__folder(const char *root, const struct build_id *id) __must_check;

/* ROOT/.build-id/ab/cdef...SUFFIX, as in the cache and in /usr/lib/debug. The caller frees it. */
char *build_id__path(const struct build_id *id, const char *root, const char *suffix) __must_check;
