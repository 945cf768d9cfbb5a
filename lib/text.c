// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

bool text__ends_with(const char *text, const char *suffix)
{
	size_t len = strlen(text), suffix_len = strlen(suffix);

	return len >= suffix_len && text__equals(text + len - suffix_len, suffix);
}

char *text__trim(char *text)
{
	size_t len = strlen(text);

	while (len && isspace((u8)text[len - 1]))
		text[--len] = '\0';
	while (isspace((u8)*text))
		text++;
	return text;
}

char *text__lowercase(char *text)
{
	for (char *letter = text; *letter; letter++)
		*letter = (char)tolower((u8)*letter);
	return text;
}

void text__split(const char *text, const char *separators, string_vec *pieces)
{
	char *copy __free = xstrdup(text);

	for (char *rest = copy; rest;) {
		char *piece = text__trim(strsep(&rest, separators));

		if (*piece)
			vec__push(pieces, xstrdup(piece));
	}
}

/* Returns what follows the number, or NULL if there is none or it overflows. */
static const char *scan_u64(const char *text, int base, u64 *value)
{
	char *end;

	if (!isdigit((u8)*text))
		return NULL;
	errno = 0;
	*value = strtoull(text, &end, base);
	return errno ? NULL : end;
}

bool text__to_u64(const char *text, u64 *value)
{
	const char *end = scan_u64(text, strncasecmp(text, "0x", 2) ? 10 : 16, value);

	return end && !*end;
}

bool text__to_s64(const char *text, s64 *value)
{
	bool minus = *text == '-';
	u64 magnitude;

	if (!text__to_u64(text + minus, &magnitude) || magnitude > (u64)INT64_MAX + minus)
		return false;
	*value = (s64)(minus ? -magnitude : magnitude);
	return true;
}

bool text__to_bool(const char *text, bool *value)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

	array__for_each(word, words) {
		if (!strcasecmp(text, *word)) {
			*value = (word - words) % 2;
			return true;
		}
	}
	return false;
}

bool text__to_double(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	return end != text && !*end && isfinite(*value);
}

bool text__to_size(const char *text, u64 *bytes)
{
	static const char units[] = "BKMGT";
	const char *end = scan_u64(text, 10, bytes), *unit;

	if (!end || !*end)
		return end;

	unit = strchr(units, toupper((u8)*end));
	end += 1 + (unit != units && toupper((u8)end[1]) == 'B');
	return unit && !*end && !__builtin_mul_overflow(*bytes, BIT(10 * (unit - units)), bytes);
}

bool text__to_nsec(const char *text, u64 *nsec)
{
	u64 seconds = 0, fraction = 0;
	const char *next = text[0] == '.' && text[1] ? text : scan_u64(text, 10, &seconds);

	if (!next)
		return false;
	if (*next == '.') {
		next++;
		for (u64 unit = NSEC_PER_SEC / 10; unit && isdigit((u8)*next); unit /= 10)
			fraction += unit * (*next++ - '0');
	}
	return !*next && !__builtin_mul_overflow(seconds, NSEC_PER_SEC, nsec) &&
	       !__builtin_add_overflow(*nsec, fraction, nsec);
}

bool text__is_formula(const char *text)
{
	size_t sign = *text == '+' || *text == '-';

	return *text && strchr("=+-@", *text) && text[sign + strspn(text + sign, "0123456789.% ")];
}
