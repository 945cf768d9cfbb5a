/* SPDX-License-Identifier: GPL-2.0 */
/* A recording is far larger than the processor's cache, and each byte of it is read about once. */
#pragma once

#include "lib/compiler.h"

#define CACHE_LINE_SIZE 64

/* Says that `len` bytes at an offset from `base` may be read soon. They need not exist. */
static inline void prefetch(const void *base, size_t offset, size_t len)
{
	for (size_t line = 0; line < len; line += CACHE_LINE_SIZE)
		__builtin_prefetch((const void *)((uintptr_t)base + offset + line));
}

/* The same for bytes that will be written, which other cores must first give up. */
static inline void prefetch_to_write(const void *base, size_t offset, size_t len)
{
	for (size_t line = 0; line < len; line += CACHE_LINE_SIZE)
		__builtin_prefetch((const void *)((uintptr_t)base + offset + line), 1);
}
