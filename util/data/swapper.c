// SPDX-License-Identifier: GPL-2.0
#include "util/data/swapper.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util/event/abi.h"

u64 swapper__integer(struct swapper *swapper, size_t size)
{
	u8 *bytes = swapper->next;
	u64 value = 0;

	if (swapper__left(swapper) < size) {
		swapper->next = swapper->end;
		return 0;
	}
	for (size_t i = 0; i < size / 2; i++)
		swap(bytes[i], bytes[size - 1 - i]);
	memcpy((u8 *)&value + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(value) - size : 0), bytes,
	       size);
	swapper->next += size;
	return value;
}

struct swapper swapper__slice(struct swapper *swapper, u64 size)
{
	struct swapper slice = swapper__over(swapper->next, min(size, swapper__left(swapper)));

	swapper->next = slice.end;
	return slice;
}

/* What follows the bracket that closes the group which `layout` is within. */
static const char *layout__after_group(const char *layout)
{
	for (int depth = 1; depth; layout++)
		depth += (*layout == '[' || *layout == '{') - (*layout == ']' || *layout == '}');
	return layout;
}

static size_t code__size(char code)
{
	static const char by_size[] = "bhwq";

	return 1 << (strchr(by_size, tolower(code)) - by_size);
}

void swapper__apply(struct swapper *swapper, const char *layout)
{
	u64 count = 0;

	while (*layout && *layout != ']' && *layout != '}') {
		u64 times = isdigit(*layout) ? strtoul(layout, (char **)&layout, 10) : 1;
		char code = *layout++;

		if (code == '[' || code == '{') {
			swapper__repeat(swapper, layout, code == '[' ? count : UINT64_MAX);
			layout = layout__after_group(layout);
		} else if (code == 's') {
			swapper__slice(swapper, swapper__integer(swapper, sizeof(u32)));
		} else if (code == 'A') {
			swapper->attr_size = swapper__integer(swapper, sizeof(u32));
		} else if (code == 'a') {
			swapper__attr(swapper__slice(swapper, swapper->attr_size));
		} else if (isupper(code)) {
			count = swapper__integer(swapper, code__size(code));
		} else {
			while (times--)
				swapper__integer(swapper, code__size(code));
		}
	}
}

void swapper__repeat(struct swapper *swapper, const char *layout, u64 count)
{
	while (count-- && swapper__left(swapper))
		swapper__apply(swapper, layout);
}

static u8 reverse_bits(u8 byte)
{
	u8 reversed = 0;

	for (int bit = 0; bit < 8; bit++)
		reversed |= (byte >> bit & 1) << (7 - bit);
	return reversed;
}

/* The other byte order allocates bit-fields from the other end of each byte. */
void swapper__attr(struct swapper attr)
{
	struct perf_event_attr fields = {};
	u8 *start = attr.next;
	struct swapper flags;

	swapper__apply(&attr, "ww4q");
	flags = swapper__slice(&attr, sizeof(u64));
	for (u8 *byte = flags.next; byte < flags.end; byte++)
		*byte = reverse_bits(*byte);

	/* That has also reversed the two bits of the one field that is not a flag. */
	memcpy(&fields, start, flags.end - start);
	fields.precise_ip = reverse_bits(fields.precise_ip) >> 6;
	memcpy(start, &fields, flags.end - start);

	swapper__apply(&attr, "ww4qwwqwhhww{q}");
}
