/* SPDX-License-Identifier: GPL-2.0 */
/* What the printers of features and of records share. */
#pragma once

#include "lib/cursor.h"
#include "lib/escape.h"

/* The condition of a loop up to a count that the input claims: it ends early where the input does. */
static inline bool cursor__has_more(const struct cursor *in, u64 index, u64 count)
{
	return index < count && !in->overrun;
}

/* Prints a text field of `size` bytes, escaped. It need not hold a NUL. */
static inline void cursor__print_text(struct cursor *in, size_t size, struct outbuf *out)
{
	const char *text = cursor__bytes(in, size);

	if (text)
		outbuf__escaped_bytes(out, text, strnlen(text, size));
}

/* "512B", "4K" or "24G", rounded down. */
static inline void print_whole_size(u64 size, struct outbuf *out)
{
	const char *unit = "BKMG";

	for (; size >= KB && unit[1]; unit++)
		size /= KB;
	outbuf__printf(out, "%" PRIu64 "%c", size, *unit);
}
