/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Bounds-checked reading of bytes that cannot be trusted. A read past the end yields zeros and
 * marks the cursor, so a parser reads all its fields and then checks `overrun` once.
 */
#pragma once

#include <string.h>

#include "lib/compiler.h"

struct cursor {
	const u8 *next, *end;
	bool swap; /* the integers are in the opposite byte order */
	bool overrun;
};

static inline struct cursor cursor__over(const void *data, size_t len)
{
	const u8 *first = data ?: "";

	return (struct cursor){ .next = first, .end = first + len };
}

static inline size_t cursor__left(const struct cursor *in)
{
	return in->end - in->next;
}

/* Whether `nr` items of `size` bytes remain. Ask before allocating or looping by a count just read. */
static inline bool cursor__has_array(const struct cursor *in, u64 nr, size_t size)
{
	u64 bytes;

	return !in->overrun && !__builtin_mul_overflow(nr, size, &bytes) && bytes <= cursor__left(in);
}

static inline void cursor__fail(struct cursor *in)
{
	in->next = in->end;
	in->overrun = true;
}

/* Steps over `nr` items and returns where they start, which may be unaligned; NULL on overrun. */
static inline const void *cursor__array(struct cursor *in, u64 nr, size_t size)
{
	const u8 *first = in->next;

	if (unlikely(!cursor__has_array(in, nr, size))) {
		cursor__fail(in);
		return NULL;
	}
	in->next += nr * size;
	return first;
}

static inline const void *cursor__bytes(struct cursor *in, u64 len)
{
	return cursor__array(in, len, 1);
}

static inline void cursor__skip(struct cursor *in, u64 len)
{
	cursor__bytes(in, len);
}

static inline void cursor__copy(struct cursor *in, void *to, size_t len)
{
	const void *from = cursor__bytes(in, len);

	if (likely(from))
		memcpy(to, from, len);
	else
		memset(to, 0, len);
}

/* Steps over `len` bytes and returns a cursor that is confined to them. */
static inline struct cursor cursor__slice(struct cursor *in, u64 len)
{
	const void *first = cursor__bytes(in, len);
	struct cursor slice = cursor__over(first, first ? len : 0);

	slice.swap = in->swap;
	slice.overrun = !first;
	return slice;
}

static inline u8 cursor__u8(struct cursor *in)
{
	u8 value;

	cursor__copy(in, &value, sizeof(value));
	return value;
}

#define DEFINE_CURSOR_INTEGER(bits)                                               \
	static inline u##bits cursor__u##bits(struct cursor *in)                  \
	{                                                                         \
		u##bits value;                                                    \
                                                                                  \
		cursor__copy(in, &value, sizeof(value));                          \
		return unlikely(in->swap) ? __builtin_bswap##bits(value) : value; \
	}

DEFINE_CURSOR_INTEGER(16) /* cursor__u16() */
DEFINE_CURSOR_INTEGER(32) /* cursor__u32() */
DEFINE_CURSOR_INTEGER(64) /* cursor__u64() */

/* A NUL-terminated string, in place; "" on overrun. */
static inline const char *cursor__cstr(struct cursor *in)
{
	const u8 *nul = memchr(in->next, 0, cursor__left(in));

	if (!nul) {
		cursor__fail(in);
		return "";
	}
	return cursor__bytes(in, nul + 1 - in->next) ?: "";
}

/* Item `index` of an array of u64 that may be unaligned. */
static inline u64 load_u64(const void *array, size_t index)
{
	u64 value;

	memcpy(&value, (const u8 *)array + index * sizeof(value), sizeof(value));
	return value;
}
