/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The variables that have a fixed address, and the types that have a name, in all the units of one file.
 *
 * The first lookup walks the whole of .debug_info, and keeps only where each of them is described. One thread
 * at a time may use a `struct globals`, and it must not outlive its object.
 *
 *	struct globals *globals __cleanup(globals__deletep) = object__new_globals(object);
 *	struct global variable;
 *
 *	if (globals && globals__find_at(globals, address, &variable))
 *		type__find_part(variable.type, address - variable.address, &path);
 */
#pragma once

#include "util/symbol/dwarf/types.h"

struct globals;

/* A global, or a static variable of a file, a class or a function. */
struct global {
	const char *name; /* without its namespace or class */
	u64 address;	  /* as the ELF file has it */
	const struct type *type;
};

/* NULL if the object has no DWARF. */
struct globals *object__new_globals(struct object *object) __must_check;

struct globals *globals__new(struct debug_file *file) __must_check;
void globals__delete(struct globals *globals);
DEFINE_CLEANUP(struct globals, globals__delete)

/* The variable that holds an address. */
bool globals__find_at(struct globals *globals, u64 address, struct global *found);

/* Of several with that name, the first that is not within a function, or else the first. */
bool globals__find(struct globals *globals, const char *name, struct global *found);

/* The first definition of a struct, union, enum or typedef; NULL if there is none. */
const struct type *globals__find_type(struct globals *globals, enum type_kind kind, const char *name);

/* The type without its typedefs and, if its own unit only declares it, as another unit defines it. */
const struct type *globals__complete(struct globals *globals, const struct type *type);
