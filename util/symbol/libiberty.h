/* SPDX-License-Identifier: GPL-2.0 */
/* libiberty's demanglers, whose header is in a folder on Debian, and not on Red Hat or SUSE. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* This keeps out <libiberty.h>, whose allocators have the names of ours. */
#define LIBIBERTY_H

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif
