/* SPDX-License-Identifier: GPL-2.0 */
/* The little of Protocol Buffers' wire format that writing needs. */
#pragma once

#include "lib/outbuf.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };

static inline void protobuf__varint(struct outbuf *out, u64 value)
{
	for (; value > 0x7f; value >>= 7)
		outbuf__putc(out, (char)(value | 0x80));
	outbuf__putc(out, (char)value);
}

/* Zero is the default, and is left out. */
static inline void protobuf__number(struct outbuf *out, u32 field, u64 value)
{
	if (value) {
		protobuf__varint(out, field << 3 | WIRE_VARINT);
		protobuf__varint(out, value);
	}
}

static inline void protobuf__bytes(struct outbuf *out, u32 field, const void *data, size_t len)
{
	protobuf__varint(out, field << 3 | WIRE_BYTES);
	protobuf__varint(out, len);
	outbuf__write(out, data, len);
}

/* Moves a finished message, or a packed list of numbers, into its parent. */
static inline void protobuf__nest(struct outbuf *out, u32 field, struct outbuf *inner)
{
	protobuf__bytes(out, field, inner->data, inner->len);
	inner->len = 0;
}
