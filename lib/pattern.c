// SPDX-License-Identifier: GPL-2.0
#include "lib/pattern.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PATTERN_SIZE 4096
#define MAX_DEPTH 64

/* The C library copies what is repeated, so nested repetitions multiply. This errs on the large side. */
static bool is_too_large(const char *expression)
{
	u64 sizes[MAX_DEPTH] = {}, last = 0; /* of each open group, and of what a repetition would apply to */
	size_t depth = 0;

	for (const char *next = expression; *next && sizes[depth] <= MAX_PATTERN_SIZE; next++) {
		if (*next == '(') {
			if (++depth == MAX_DEPTH)
				return true;
			sizes[depth] = 0;
		} else if (*next == ')' && depth) {
			last = sizes[depth--] + 1;
			sizes[depth] += last;
		} else if (*next == '{' || *next == '+') {
			char *end = (char *)next;
			u64 times = *next == '+' ? 2 : strtoull(next + 1, &end, 10);

			if (*end == ',')
				times = max(times + 1, strtoull(end + 1, &end, 10));
			times = min(max(times, 1), MAX_PATTERN_SIZE + 1);
			sizes[depth] += last * (times - 1);
			last *= times;
			next = *end == '}' ? end : next;
		} else {
			next += *next == '\\' && next[1];
			last = *next == '*' || *next == '?' ? last : 1;
			sizes[depth]++;
		}
	}
	return sizes[depth] > MAX_PATTERN_SIZE;
}

struct error *pattern__compile(regex_t *regex, const char *expression, int flags)
{
	char why[128];
	int status;

	if (strlen(expression) > MAX_PATTERN_SIZE || is_too_large(expression))
		return error__usage(
			"the regular expression is longer than %d bytes, with its repetitions multiplied out",
			MAX_PATTERN_SIZE);
	status = regcomp(regex, expression, REG_EXTENDED | flags);
	if (!status)
		return NULL;
	regerror(status, regex, why, sizeof(why));
	return error__usage("'%s' is not a regular expression: %s", expression, why);
}

bool globs__match(const char *const *globs, const char *name)
{
	while (*globs && fnmatch(*globs, name, 0))
		globs++;
	return *globs;
}
