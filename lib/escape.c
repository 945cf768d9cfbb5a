// SPDX-License-Identifier: GPL-2.0
#include "lib/escape.h"

#define FIRST_PRINTABLE_BEYOND_ASCII 0xa0 /* the C1 controls lie below it */

size_t escape__decode_multibyte(const u8 *text, size_t left, u32 *character)
{
	static const u32 lowest[] = { [2] = FIRST_PRINTABLE_BEYOND_ASCII, [3] = 0x800, [4] = 0x10000 };
	size_t len = __builtin_clz(~((u32)text[0] << 24));
	u32 code;

	if (len < 2 || len > 4 || len > left)
		return 0;

	code = text[0] & (0x7f >> len);
	for (size_t i = 1; i < len; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	*character = code;
	return code < lowest[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0 : len;
}

/*
 * The top bit of a byte is set by adding 1 if the byte is above '~', and by subtracting ' ' if it is below
 * that.
 */
static bool is_printable_ascii(const u8 *eight_bytes)
{
	const u64 ones = 0x0101010101010101;
	u64 word;

	memcpy(&word, eight_bytes, sizeof(word));
	return !((word | (word + ones) | (word - ' ' * ones)) & 0x80 * ones);
}

size_t escape__printable_prefix(const char *text, size_t len)
{
	const u8 *bytes = (const u8 *)text;
	size_t done = 0;

	while (len - done >= sizeof(u64) && is_printable_ascii(bytes + done))
		done += sizeof(u64);
	if (len >= sizeof(u64) && len - done < sizeof(u64) && is_printable_ascii(bytes + len - sizeof(u64)))
		return len;

	while (done < len) {
		size_t step = bytes[done] >= ' ' && bytes[done] <= '~';
		u32 character;

		if (!step && !(step = escape__decode_multibyte(bytes + done, len - done, &character)))
			break;
		done += step;
	}
	return done;
}

bool escape__is_needed(const char *text)
{
	size_t len = strlen(text);

	return escape__printable_prefix(text, len) < len;
}

static void outbuf__escape_sequence(struct outbuf *out, u8 byte)
{
	if (byte == '\n')
		outbuf__puts(out, "\\n");
	else if (byte == '\r')
		outbuf__puts(out, "\\r");
	else if (byte == '\t')
		outbuf__puts(out, "\\t");
	else
		outbuf__printf(out, "\\x%02x", byte);
}

void outbuf__escaped_bytes(struct outbuf *out, const char *text, size_t len)
{
	for (;;) {
		size_t plain = escape__printable_prefix(text, len);

		outbuf__write(out, text, plain);
		if (plain == len)
			return;
		outbuf__escape_sequence(out, text[plain]);
		text += plain + 1;
		len -= plain + 1;
	}
}

void outbuf__escaped(struct outbuf *out, const char *text)
{
	outbuf__escaped_bytes(out, text, strlen(text));
}

char *escape__dup(const char *text)
{
	struct outbuf out = {};

	outbuf__escaped(&out, text);
	return outbuf__detach(&out);
}
