/* SPDX-License-Identifier: GPL-2.0 */
/* The file that holds a runtime, such as libjvm.so, and those of its symbols that tell where things are. */
#pragma once

#include "lib/strpool.h"
#include "util/machine/maps.h"

struct runtime;

struct runtime_image {
	const struct runtime *runtime;
	struct object *object;
	struct strpool names;
	u64_vec addresses; /* the file's own, by the id of the name */
};

/* NULL unless the object defines the runtime's landmark. */
struct runtime_image *runtime_image__new(const struct runtime *runtime, struct object *object) __must_check;
void runtime_image__delete(struct runtime_image *image);

/* The address in the file; 0 if there is no such symbol. The name must have one of the runtime's prefixes. */
u64 runtime_image__symbol(struct runtime_image *image, const char *name);

/* A constant, as the file has it. */
bool runtime_image__read(struct runtime_image *image, const char *name, void *value, size_t size);

/* What to add to the file's addresses in a process that has this map. False if it lacks the landmark. */
bool runtime_image__bias(struct runtime_image *image, const struct map *map, u64 *bias);
