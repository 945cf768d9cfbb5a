/* SPDX-License-Identifier: GPL-2.0 */
/* Finding functions by the names that people know them by. */
#pragma once

#include "util/probe/source.h"
#include "util/probe/target.h"

/*
 * Whether a glob names the function with that symbol. It may give the symbol, with or without its version and
 * the suffix of a compiler's clone, or the demangled name, with or without its scopes, template arguments and
 * parameters.
 */
bool function_name__matches(const char *glob, const char *symbol);

/* The name to show: demangled, and without parameters, a version or a clone's suffix. The caller frees it. */
char *function_name__shown(const char *symbol) __must_check;

/* False for those that return twice, or to another stack, or have no caller: a return probe breaks them. */
bool function_name__returns_once(const char *symbol);

typedef VEC(const struct elf_symbol *) function_vec;

/* Appends one symbol for each function. It fails for one whose code is only chosen as the program starts. */
struct error *probe_target__find_functions(const struct probe_target *target, const char *glob,
					   function_vec *functions) __must_check;

/* Appends the places where they are inlined, as far as there is DWARF to tell. */
void probe_target__find_inlined(struct probe_target *target, const char *glob, instance_vec *instances);

/* The error for a name that nothing matches. */
struct error *probe_target__lacks(struct probe_target *target, const char *glob) __must_check;
