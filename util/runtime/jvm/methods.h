/* SPDX-License-Identifier: GPL-2.0 */
/* The Java methods of one process: their names, and the line of each bytecode. */
#pragma once

#include "util/runtime/jvm/layout.h"

struct jvm_method {
	u64 read_at;
	u64 function; /* from runtime_functions__intern() */
	u64 bytecode, size;
	VEC(struct jvm_line {
		u32 start;
		u32 line;
	}) lines;
};

/* Set `layout`, and leave the rest zero. */
struct jvm_methods {
	const struct jvm_layout *layout;
	struct intmap by_address;
	size_t nr_lines; /* of them all */
};

/* Leaves it empty, and ready for use. */
void jvm_methods__clear(struct jvm_methods *methods);

/* NULL if no Method lies there. Classes can be unloaded, so the result lasts only until the next call. */
const struct jvm_method *jvm_methods__at(struct jvm_methods *methods, struct runtime_stack *stack,
					 u64 address);

/* What to place in a stack for the bytecode of that index, which may be out of range if it is not known. */
u64 jvm_method__line(const struct jvm_method *method, u64 index);

/* A number in HotSpot's own compressed form, at `*address`, which moves past it. */
u32 jvm_layout__read_number(const struct jvm_layout *layout, struct remote *remote, u64 *address);
