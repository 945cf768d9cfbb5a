/* SPDX-License-Identifier: GPL-2.0 */
/* Text files that people write, in whatever editor. */
#pragma once

#include "lib/error.h"

/*
 * Reads a file or a pipe, in UTF-8 or UTF-16, into a string that the caller frees: UTF-8 without a byte
 * order mark. It refuses what holds a NUL.
 */
struct error *unicode__read_file(const char *path, char **text) __must_check;
