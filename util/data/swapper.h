/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns integers of the opposite byte order into ours, in place, following a layout:
 *
 *	b h w q	an integer of 1, 2, 4 or 8 bytes; a number before one repeats it
 *	H W Q	the same, and its value is the count for the next [ ]
 *	[ ] { }	repeat what is within: count times, or to the end of the bytes
 *	s	a u32 length, and that many bytes of text
 *	A a	a u32 attr size; an attr of that size
 *
 * It stops quietly where the bytes end: whoever parses them afterwards finds what is missing.
 */
#pragma once

#include "lib/compiler.h"

struct swapper {
	u8 *next, *end;
	u32 attr_size;
};

static inline struct swapper swapper__over(void *data, size_t size)
{
	return (struct swapper){ .next = data, .end = (u8 *)data + size };
}

static inline size_t swapper__left(const struct swapper *swapper)
{
	return swapper->end - swapper->next;
}

/* Swaps one integer and returns it; 0 past the end. */
u64 swapper__integer(struct swapper *swapper, size_t size);

/* Steps over `size` bytes, or all that are left, and returns a swapper that is confined to them. */
struct swapper swapper__slice(struct swapper *swapper, u64 size);

void swapper__apply(struct swapper *swapper, const char *layout);
void swapper__repeat(struct swapper *swapper, const char *layout, u64 count);

/* Takes all the bytes for a perf_event_attr. */
void swapper__attr(struct swapper attr);
