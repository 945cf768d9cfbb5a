/* SPDX-License-Identifier: GPL-2.0 */
/* What packing and unpacking share. */
#pragma once

#include "lib/error.h"

/*
 * Runs a program and waits for it. With a descriptor of -1, it inherits perf's own standard input or output.
 */
struct error *program__run(const char *const *argv, int input_fd, int output_fd) __must_check;

/* Makes a private folder below `parent`, for __scratch to remove. */
struct error *scratch__create(const char *parent, char **path) __must_check;
void scratch__remove(char **path);
#define __scratch __cleanup(scratch__remove)
