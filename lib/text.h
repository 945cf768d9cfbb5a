/* SPDX-License-Identifier: GPL-2.0 */
/* Strings that people type. Each text__to_*() takes the whole string or fails. */
#pragma once

#include "lib/vec.h"

static inline bool text__equals(const char *a, const char *b)
{
	return !strcmp(a, b);
}

static inline bool text__starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool text__ends_with(const char *text, const char *suffix);

/* Whether a spreadsheet would take it for a formula. A plain number is none. */
bool text__is_formula(const char *text);

/* Cuts white space off both ends, in place. */
char *text__trim(char *text);

/* Turns ASCII letters into small ones, in place. */
char *text__lowercase(char *text);

/* Appends the pieces between any of `separators`, trimmed, and leaves out the empty ones. */
void text__split(const char *text, const char *separators, string_vec *pieces);

/* Decimal, or hexadecimal after 0x. */
bool text__to_u64(const char *text, u64 *value);
bool text__to_s64(const char *text, s64 *value);

/* true, yes, on or 1, and their opposites, in either case. */
bool text__to_bool(const char *text, bool *value);

bool text__to_double(const char *text, double *value);

/* A number of bytes, with an optional unit in either case: B, or K, M, G or T with or without a B. */
bool text__to_size(const char *text, u64 *bytes);

/* Seconds with up to nine decimals, exactly. */
bool text__to_nsec(const char *text, u64 *nsec);

/* In a function whose last named argument is `format`: the text, which the caller frees. */
#define FORMATTED(format)                                \
	({                                               \
		va_list args_;                           \
		va_start(args_, format);                 \
		char *text_ = xvasprintf(format, args_); \
		va_end(args_);                           \
		text_;                                   \
	})

/* "s" unless the count is 1. */
static inline const char *text__plural(u64 count)
{
	return count == 1 ? "" : "s";
}
