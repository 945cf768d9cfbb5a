/* SPDX-License-Identifier: GPL-2.0 */
/* What the symbol tests share: a table of objects whose warnings are kept. */
#pragma once

#include "tests/test.h"
#include "tests/unit/dwarf-program.h"
#include "util/symbol/cache.h"
#include "util/symbol/objects.h"

/* Set the configuration, and leave the rest zero. */
struct fixture {
	struct symbol_config config;
	struct log log;
	struct outbuf warnings; /* one a line */
	struct objects *objects;
};

void fixture__exit(struct fixture *fixture);
#define __fixture __cleanup(fixture__exit)

/* The cache in the test's own folder, which every fixture uses. */
const struct build_id_cache *fixture__cache(void);

struct objects *fixture__objects(struct fixture *fixture);

/* These borrow. A file's name is relative to the test's directory, and its id may be NULL. */
struct object *fixture__map(struct fixture *fixture, struct mmap_record mmap);
struct object *fixture__map_file(struct fixture *fixture, const char *name, const struct build_id *id);
struct object *fixture__map_kernel(struct fixture *fixture, const char *path, u64 start);

/* Whether there was exactly one warning, with `part` in it. */
bool fixture__warned_once(struct fixture *fixture, const char *part);

/* NULL if there is no symbol. */
const char *name_at(struct object *object, u64 offset);

/* Where the symbol or stub with this raw name starts. There must be one. */
u64 offset_of(struct object *object, const char *name);

struct build_id id_of(const char *path);
