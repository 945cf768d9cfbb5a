/* SPDX-License-Identifier: GPL-2.0 */
/* Tables that name the values of a field, or its bits. A table may have holes. */
#pragma once

#include "lib/outbuf.h"

struct names {
	const char *const *at;
	size_t nr;
};

#define NAMES(array) ((struct names){ array, ARRAY_SIZE(array) })

static inline const char *names__find(struct names names, u64 value, const char *fallback)
{
	return value < names.nr && names.at[value] ? names.at[value] : fallback;
}

/* Prints the names of the bits that are set, and returns those of them that have no name. */
static inline u64 names__print_bits(struct names names, u64 bits, const char *separator, struct outbuf *out)
{
	const char *before = "";

	for (size_t bit = 0; bit < names.nr; bit++) {
		if ((bits & BIT(bit)) && names.at[bit]) {
			outbuf__puts(out, before);
			outbuf__puts(out, names.at[bit]);
			before = separator;
			bits &= ~BIT(bit);
		}
	}
	return bits;
}
