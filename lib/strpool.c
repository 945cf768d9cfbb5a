// SPDX-License-Identifier: GPL-2.0
#include "lib/strpool.h"

#include "lib/escape.h"

u32 strpool__id(struct strpool *pool, const char *text, size_t len)
{
	u32 hash = hash__bytes(text, len);

	hashidx__for_each_match(id, &pool->index, hash) {
		const char *candidate = pool->strings.at[id];

		if (!strncmp(candidate, text, len) && !candidate[len])
			return id;
	}
	hashidx__add(&pool->index, hash, pool->strings.nr);
	vec__push(&pool->strings, arena__strndup(&pool->arena, text, len));
	return pool->strings.nr - 1;
}

const char *strpool__intern(struct strpool *pool, const char *text)
{
	u32 id = strpool__id(pool, text, strlen(text));

	return pool->strings.at[id];
}

const char *strpool__intern_escaped(struct strpool *pool, const char *text)
{
	char *escaped __free = escape__is_needed(text) ? escape__dup(text) : NULL;

	return strpool__intern(pool, escaped ?: text);
}

void strpool__exit(struct strpool *pool)
{
	vec__exit(&pool->strings);
	hashidx__exit(&pool->index);
	arena__exit(&pool->arena);
}
