/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that is handed out piece by piece, never moves, and is freed all at once. Starts zeroed. */
#pragma once

#include "lib/alloc.h"

struct arena_block;

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
	size_t block_size;
};

/* The memory is zeroed, and aligned for any integer or pointer. */
void *arena__alloc(struct arena *arena, size_t size) __allocates;
void *arena__memdup(struct arena *arena, const void *data, size_t size) __allocates;

/* Copies exactly `len` bytes, and adds a NUL. */
char *arena__strndup(struct arena *arena, const char *text, size_t len) __allocates;
char *arena__strdup(struct arena *arena, const char *text) __allocates;

void arena__exit(struct arena *arena);

#define arena__new(arena, type) ((type *)arena__alloc(arena, sizeof(type)))
