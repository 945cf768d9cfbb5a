/* SPDX-License-Identifier: GPL-2.0 */
/* Compilers name and number their copies and pieces of a function anew in each build. */
#pragma once

#include "lib/alloc.h"

/* "f" for "f.constprop.0.isra.0", and "f.cold" for "f.part.1.cold". The caller frees it. */
char *clone__origin(const char *name) __must_check;
