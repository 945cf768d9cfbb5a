/* SPDX-License-Identifier: GPL-2.0 */
/* A recording is far larger than the processor's cache, and each byte of it is read about once. */
#pragma once

#include "lib/compiler.h"

#define CACHE_LINE_SIZE 64

/*
 * A member that keeps the fields before it and those after it in different cache lines, for when one thread
 * writes the ones while another uses the others. Processors fetch lines in pairs.
 */
#define CACHE_LINE_GAP(name) u8 name[2 * CACHE_LINE_SIZE]

/* Says that `len` bytes at an offset from `base` may be read soon. They need not exist. */
static inline void prefetch(const void *base, size_t offset, size_t len)
{
	for (size_t line = 0; line < len; line += CACHE_LINE_SIZE)
		__builtin_prefetch((const void *)((uintptr_t)base + offset + line));
}
