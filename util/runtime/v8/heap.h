/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading V8's heap. A value is a small integer in its upper half, or else an object's address plus one. An
 * object starts with its map, which has its type. The garbage collector moves objects, so any of them may be
 * something else by the time that it is read: callers check types, and pointers that lead back.
 */
#pragma once

#include "util/runtime/v8/layout.h"

#define V8_NO_TYPE (-1)

struct v8_heap {
	const struct v8_layout *layout;
	struct remote *remote;
};

static inline bool v8_value__is_object(u64 value)
{
	return value & 1;
}

static inline s32 v8_value__integer(u64 value)
{
	return (s32)(value >> 32);
}

/* A weak reference has one more bit set. */
static inline u64 v8_value__address(u64 value)
{
	return value & ~UINT64_C(3);
}

static inline u64 v8_heap__field(const struct v8_heap *heap, u64 object, s64 offset)
{
	return v8_value__is_object(object) ? remote__u64(heap->remote, v8_value__address(object) + offset) :
					     0;
}

static inline u32 v8_heap__length(const struct v8_heap *heap, u64 array)
{
	return v8_value__integer(v8_heap__field(heap, array, heap->layout->array_length));
}

static inline u64 v8_heap__element(const struct v8_heap *heap, u64 array, u32 index)
{
	return index < v8_heap__length(heap, array) ?
		       v8_heap__field(heap, array, heap->layout->array_data + (s64)index * 8) :
		       0;
}

s32 v8_heap__type(const struct v8_heap *heap, u64 object);

/* The contents of an array of bytes. They are empty for any other small object. */
void v8_heap__read_bytes(const struct v8_heap *heap, u64 array, struct outbuf *bytes);

struct v8_chars {
	u64 address;
	u32 nr, width;
};

/* Where a string's characters are. There are none for what is no string, or is not in one piece. */
struct v8_chars v8_heap__chars(const struct v8_heap *heap, u64 string);

void v8_heap__append_string(const struct v8_heap *heap, u64 string, struct outbuf *text);

/* The source position that a table gives for an offset in code or in bytecode; 0 if it has none. */
u64 v8_positions__find(struct cursor table, u64 offset);

/* These are -1 for none. */
static inline s32 v8_position__character(u64 position)
{
	return position & 1 ? -1 : (s32)(position >> 1 & (BIT(30) - 1)) - 1;
}

static inline s32 v8_position__inlining(u64 position)
{
	return (s32)(position >> 31 & UINT16_MAX) - 1;
}

/* Seven bits to a byte, the lowest first. */
u64 cursor__v8_number(struct cursor *in);
