/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stacks as paths of functions: inlined ones are spelled out, and stacks that differ only in their
 * addresses are one path. Set `conversion`, and leave the rest zero.
 */
#pragma once

#include "lib/strpool.h"
#include "util/convert/conversion.h"
#include "util/hist/code-kind.h"
#include "util/hist/tuples.h"

#define EMPTY_PATH 0

struct path_function {
	const char *name; /* "[libz.so.1]" or "[unknown]" where there is none */
	const struct object *object;
	enum code_kind kind;
};

struct path_node {
	u32 function;
	u32 caller; /* its id is lower */
	u32 depth;
};

struct paths {
	struct conversion *conversion;
	bool ignores_objects; /* functions of one name are one function */

	VEC(struct path_function) functions;
	VEC(struct path_node) nodes; /* by path */
	struct strpool names;
	struct tuples function_keys, node_keys;
	u32_vec of_stack;
	VEC(u32_vec) of_frame; /* its functions, outermost first */
};

u32 paths__of_stack(struct paths *paths, u32 stack);

/* Fills `ids` with the nodes of a path, outermost first. */
void paths__spell(const struct paths *paths, u32 path, u32_vec *ids);

static inline const struct path_function *paths__function(const struct paths *paths, u32 path)
{
	return &paths->functions.at[paths->nodes.at[path].function];
}

void paths__exit(struct paths *paths);
