/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Allocation that never returns NULL: running out of memory ends the program through a handler.
 * So a size that comes from a file is checked against the bytes that back it before it gets here.
 */
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#include "lib/compiler.h"

#define __allocates __attribute__((returns_nonnull, warn_unused_result))

/* The handler must not return. Without one, a failed allocation aborts. */
void alloc__on_failure(void (*handler)(size_t size));

/* Call once, before any thread starts. */
void alloc__tune(void);

/* For memory that is got in another way. */
__noreturn void alloc__fail(size_t size);

void *xmalloc(size_t size) __allocates;
void *xcalloc(size_t nr, size_t size) __allocates;
void *xreallocarray(void *ptr, size_t nr, size_t size) __allocates;
void *xmemdup(const void *data, size_t size) __allocates;
char *xstrdup(const char *text) __allocates;
char *xstrndup(const char *text, size_t max_len) __allocates;
char *xasprintf(const char *format, ...) __printf(1, 2) __allocates;
char *xvasprintf(const char *format, va_list args) __printf(1, 0) __allocates;

/* One zeroed object. */
#define xnew(type) ((type *)xcalloc(1, sizeof(type)))

/* Frees *slot and stores the owned string `text`, which may be NULL, in its place. */
static inline void replace_string(char **slot, char *text)
{
	free(*slot);
	*slot = text;
}

static inline void freep(void *ptr)
{
	free(*(void **)ptr);
}

#define __free __cleanup(freep)
