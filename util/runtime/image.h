/* SPDX-License-Identifier: GPL-2.0 */
/* The file that holds a runtime, such as libjvm.so, and those of its symbols that tell where things are. */
#pragma once

#include "lib/intmap.h"
#include "lib/strpool.h"
#include "util/machine/maps.h"

struct runtime;

struct runtime_image {
	const struct runtime *runtime;
	struct object *object;
	struct strpool names;
	VEC(struct image_symbol {
		u64 address;
		u64 size;
	}) symbols; /* by the id of the name */
};

/* NULL unless the object defines the runtime's landmark. */
struct runtime_image *runtime_image__new(const struct runtime *runtime, struct object *object) __must_check;
void runtime_image__delete(struct runtime_image *image);

/* The address in the file; 0 if there is no such symbol. The name must have one of the runtime's prefixes. */
u64 runtime_image__symbol(struct runtime_image *image, const char *name);

u64 runtime_image__size(struct runtime_image *image, const char *name);

/* A constant, as the file has it. */
bool runtime_image__read(struct runtime_image *image, const char *name, void *value, size_t size);

/* What to add to the file's addresses in a process that has this map. False if it lacks the landmark. */
bool runtime_image__bias(struct runtime_image *image, const struct map *map, u64 *bias);

/* Whether a symbol matches one of the patterns, which end with NULL. `verdicts` remembers the answers. */
bool symbol__is_machinery(const struct symbol *symbol, const char *const *patterns, struct intmap *verdicts);
