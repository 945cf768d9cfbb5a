/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stacks as paths of functions: inlined ones are spelled out, and stacks that differ only in their
 * addresses are one path. Set `conversion`, and leave the rest zero.
 */
#pragma once

#include "lib/prefix-tree.h"
#include "lib/strpool.h"
#include "util/convert/conversion.h"
#include "util/hist/code-kind.h"
#include "util/hist/tuples.h"

#define EMPTY_PATH PREFIX_TREE_ROOT

struct path_function {
	const char *name; /* "[libz.so.1]" or "[unknown]" where there is none */
	const struct object *object;
	enum code_kind kind;
};

struct paths {
	struct conversion *conversion;
	bool ignores_objects; /* functions of one name are one function */

	VEC(struct path_function) functions;
	struct prefix_tree tree; /* of functions; a path is one of its nodes */
	struct strpool names;
	struct tuples function_keys;
	u32_vec of_stack;
	VEC(u32_vec) of_frame; /* its functions, outermost first */
};

u32 paths__of_stack(struct paths *paths, u32 stack);

static inline const struct path_function *paths__function(const struct paths *paths, u32 path)
{
	return &paths->functions.at[paths->tree.nodes.at[path].key];
}

void paths__exit(struct paths *paths);
