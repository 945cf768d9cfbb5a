// SPDX-License-Identifier: GPL-2.0
#include "lib/alloc.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

/* More than the buffers of a pipe or a decompressor, which come and go all the time. */
#define OWN_MAPPING_SIZE (5 * MB / 4)

static void (*failure_handler)(size_t size);

void alloc__on_failure(void (*handler)(size_t size))
{
	failure_handler = handler;
}

/* Left alone, glibc moves ever larger blocks into its heap, where a growing vector leaves holes behind. */
void alloc__tune(void)
{
	mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_SIZE);
	mallopt(M_TRIM_THRESHOLD, 4 * OWN_MAPPING_SIZE);

	/* Small blocks that wait to be merged have left the processor's cache by the time that they are. */
	mallopt(M_MXFAST, 0);
}

void alloc__fail(size_t size)
{
	if (failure_handler)
		failure_handler(size);
	abort();
}

static void *checked(void *ptr, size_t size)
{
	if (unlikely(!ptr))
		alloc__fail(size);
	return ptr;
}

void *xmalloc(size_t size)
{
	return checked(malloc(size ?: 1), size);
}

void *xcalloc(size_t nr, size_t size)
{
	return checked(calloc(nr ?: 1, size ?: 1), nr * size);
}

void *xreallocarray(void *ptr, size_t nr, size_t size)
{
	return checked(reallocarray(ptr, nr ?: 1, size ?: 1), nr * size);
}

void *xmemdup(const void *data, size_t size)
{
	void *copy = xmalloc(size);

	return size ? memcpy(copy, data, size) : copy;
}

char *xstrdup(const char *text)
{
	return xmemdup(text, strlen(text) + 1);
}

char *xstrndup(const char *text, size_t max_len)
{
	return checked(strndup(text, max_len), max_len);
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return checked(vasprintf(&text, format, args) < 0 ? NULL : text, strlen(format));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}
