// SPDX-License-Identifier: GPL-2.0
#include "lib/arena.h"

#include <string.h>

#define FIRST_BLOCK_SIZE (1 * KB)
#define LARGEST_BLOCK_SIZE (256 * KB)

struct arena_block {
	struct arena_block *older;
	u64 data[] __attribute__((aligned(8)));
};

static void *arena__add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = xcalloc(1, sizeof(*block) + size);

	block->older = arena->blocks;
	arena->blocks = block;
	return block->data;
}

void *arena__alloc(struct arena *arena, size_t size)
{
	void *piece;

	size = ALIGN_UP(size ?: 1, sizeof(u64));
	if (unlikely(size > arena->left)) {
		arena->block_size = min(max(arena->block_size * 2, FIRST_BLOCK_SIZE), LARGEST_BLOCK_SIZE);
		if (size > arena->block_size / 4)
			return arena__add_block(arena, size);
		arena->next = arena__add_block(arena, arena->block_size);
		arena->left = arena->block_size;
	}
	piece = arena->next;
	arena->next += size;
	arena->left -= size;
	return piece;
}

void *arena__memdup(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena__alloc(arena, size);

	return size ? memcpy(copy, data, size) : copy;
}

char *arena__strndup(struct arena *arena, const char *text, size_t len)
{
	return memcpy(arena__alloc(arena, len + 1), text, len);
}

char *arena__strdup(struct arena *arena, const char *text)
{
	return arena__strndup(arena, text, strlen(text));
}

void arena__exit(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->older;
		free(block);
	}
	*arena = (struct arena){};
}
