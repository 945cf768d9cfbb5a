/* SPDX-License-Identifier: GPL-2.0 */
/* What this machine's kernel says of itself. cache.h declares the build ids. */
#pragma once

#include "util/symbol/elf-file.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"

/* This process's vdso; NULL if it has none. */
struct elf_file *elf_file__of_running_vdso(void) __must_check;

bool kernel_release__is_running(const char *release);

struct loaded_module {
	char *name;
	u64 start, size;
};

typedef VEC(struct loaded_module) loaded_modules;

/* Adds those whose addresses this user may know. */
void loaded_modules__read(loaded_modules *modules);
void loaded_modules__exit(loaded_modules *modules);

/* This changes when a module comes or goes, or drops its init code. */
u64 loaded_modules__hash(void);

/* Fills an empty buffer with a list of symbols. The running kernel's is read again if it changed meanwhile.
 */
struct error *kallsyms__read_text(const char *path, struct outbuf *text) __must_check;
