// SPDX-License-Identifier: GPL-2.0
#include "util/pages/svg.h"

#include "lib/text.h"

/* The text has been through outbuf__escaped(), which leaves two characters that XML forbids. */
void svg__put_text(struct outbuf *out, const char *text, size_t len)
{
	for (const char *end = text + len; text < end; text++) {
		if (text__starts_with(text, "\xef\xbf\xbe") || text__starts_with(text, "\xef\xbf\xbf")) {
			text += 2;
			outbuf__printf(out, "\\xef\\xbf\\x%02x", (u8)*text);
		} else if (strchr("<>&", *text)) {
			outbuf__printf(out, "&#%d;", *text);
		} else {
			outbuf__putc(out, *text);
		}
	}
}

static size_t bytes_of_letters(const char *text, size_t nr_letters)
{
	size_t len = 0;

	for (; text[len] && nr_letters; nr_letters--) {
		do
			len++;
		while ((text[len] & 0xc0) == 0x80);
	}
	return len;
}

void svg__put_fitted(struct outbuf *out, const char *text, size_t nr_letters)
{
	bool fits = !text[bytes_of_letters(text, nr_letters)];

	svg__put_text(out, text, bytes_of_letters(text, nr_letters - !fits));
	outbuf__puts(out, fits ? "" : "…");
}
