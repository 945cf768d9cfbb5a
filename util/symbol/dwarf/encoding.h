/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which DWARF writes numbers. */
#pragma once

#include "lib/cursor.h"

/* What a unit's or a line table's header says about the sizes of its fields. */
struct encoding {
	u16 version;
	u8 address_size;
	u8 offset_size;
};

/* Bits beyond the 64th are dropped. *bits tells how many were read. */
static inline u64 leb128__read(struct cursor *in, unsigned int *bits)
{
	u64 value = 0;

	for (*bits = 0; likely(in->next < in->end);) {
		u8 byte = *in->next++;

		if (likely(*bits < 64)) {
			value |= (u64)(byte & 0x7f) << *bits;
			*bits += 7;
		}
		if (likely(!(byte & 0x80)))
			return value;
	}
	cursor__fail(in);
	return 0;
}

static inline u64 leb128__unsigned(struct cursor *in)
{
	unsigned int bits;

	if (likely(in->next < in->end && *in->next < 0x80))
		return *in->next++;
	return leb128__read(in, &bits);
}

/* In two's complement, so that sums wrap and never overflow. */
static inline u64 leb128__signed(struct cursor *in)
{
	unsigned int bits;
	u64 value = leb128__read(in, &bits);

	if (bits && bits < 64 && (value & BIT(bits - 1)))
		value |= UINT64_MAX << bits;
	return value;
}

static inline u32 encoding__u24(struct cursor *in)
{
	bool is_big_endian = in->swap == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
	u32 first = cursor__u8(in), rest = cursor__u16(in);

	return is_big_endian ? first << 16 | rest : rest << 8 | first;
}

/* An integer of `size` bytes. Other sizes than these are stepped over, and yield 0. */
static inline u64 encoding__integer(struct cursor *in, u64 size)
{
	switch (size) {
	case 1:
		return cursor__u8(in);
	case 2:
		return cursor__u16(in);
	case 3:
		return encoding__u24(in);
	case 4:
		return cursor__u32(in);
	case 8:
		return cursor__u64(in);
	default:
		cursor__skip(in, size);
		return 0;
	}
}

static inline bool encoding__is_known(const struct encoding *encoding)
{
	return encoding->version >= 2 && encoding->version <= 5 &&
	       (encoding->address_size == 4 || encoding->address_size == 8);
}
