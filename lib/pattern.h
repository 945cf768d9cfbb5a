/* SPDX-License-Identifier: GPL-2.0 */
/* Regular expressions and globs. */
#pragma once

#include <regex.h>

#include "lib/error.h"

/* As regcomp() with REG_EXTENDED, but it refuses an expression that would take too long to compile. */
struct error *pattern__compile(regex_t *regex, const char *expression, int flags) __must_check;

/* Whether any of a NULL-terminated list of globs matches. */
bool globs__match(const char *const *globs, const char *name);
