// SPDX-License-Identifier: GPL-2.0
#include "util/hist/clones.h"

#include <string.h>

#include "lib/text.h"

/* The length of the suffix that `text` starts with, or 0. */
static size_t suffix_length(const char *text)
{
	static const char *const markers[] = { ".constprop.", ".isra.",	       ".part.",  ".lto_priv.",
					       ".llvm.",      ".specialized.", ".__uniq." };

	array__for_each(marker, markers) {
		size_t len = strlen(*marker), nr_digits;

		if (!text__starts_with(text, *marker))
			continue;
		nr_digits = strspn(text + len, "0123456789");
		len += nr_digits;
		return nr_digits && strchr(". ", text[len]) ? len : 0;
	}
	return 0;
}

char *clone__origin(const char *name)
{
	char *origin = xstrdup(name), *end = origin;

	while (*name) {
		size_t len = *name == '.' ? suffix_length(name) : 0;

		if (len)
			name += len;
		else
			*end++ = *name++;
	}
	*end = '\0';
	return origin;
}
