/* SPDX-License-Identifier: GPL-2.0 */
/* JSON for names that came from outside. */
#pragma once

#include "lib/alloc.h"
#include "lib/escape.h"

/* Puts the text, escaped as all names are, as a JSON string with its quotes. */
static inline void outbuf__json_string(struct outbuf *out, const char *text)
{
	char *escaped __free = escape__dup(text);

	outbuf__putc(out, '"');
	for (const char *c = escaped; *c; c++) {
		outbuf__repeat(out, '\\', *c == '"' || *c == '\\');
		outbuf__putc(out, *c);
	}
	outbuf__putc(out, '"');
}
