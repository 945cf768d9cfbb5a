/* SPDX-License-Identifier: GPL-2.0 */
/* What this machine's kernel says of itself. cache.h declares the build ids. */
#pragma once

#include "util/symbol/elf-file.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"

/* This process's vdso; NULL if it has none. */
struct elf_file *elf_file__of_running_vdso(void) __must_check;

bool kernel_release__is_running(const char *release);
