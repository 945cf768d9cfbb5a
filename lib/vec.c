// SPDX-License-Identifier: GPL-2.0
#include "lib/vec.h"

void *vec__grow(void *items, size_t *cap, size_t needed, size_t item_size)
{
	*cap = max(max(needed, *cap * 2), (size_t)4);
	return xreallocarray(items, *cap, item_size);
}

void vec__exit(void *vec)
{
	VEC(void) any;

	/* Copying the bytes keeps this within the aliasing rules, whatever the item type. */
	memcpy(&any, vec, sizeof(any));
	free(any.at);
	memset(vec, 0, sizeof(any));
}

int u64__compare(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

int string__compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void string_vec__exit(string_vec *strings)
{
	vec__for_each(text, strings)
		free(*text);
	vec__exit(strings);
}

bool string_vec__has(const string_vec *strings, const char *text)
{
	vec__for_each(candidate, strings) {
		if (!strcmp(*candidate, text))
			return true;
	}
	return false;
}
