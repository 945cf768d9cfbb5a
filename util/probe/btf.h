/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own description of its functions and types (BTF), for where there is no DWARF. */
#pragma once

#include "util/symbol/dwarf/types.h"

struct kernel_btf;

/* That of the running kernel and, unless it is NULL, of a module. NULL if there is none. */
struct kernel_btf *kernel_btf__of_running(const char *module) __must_check;

/* The second file, which may be NULL, continues the first. NULL if one is missing or damaged. */
struct kernel_btf *kernel_btf__read(const char *path, const char *module_path) __must_check;
void kernel_btf__delete(struct kernel_btf *btf);

/* A type whose fields are the parameters, and whose target is the result; or NULL. */
const struct type *kernel_btf__find_function(const struct kernel_btf *btf, const char *name);
