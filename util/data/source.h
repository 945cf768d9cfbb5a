/* SPDX-License-Identifier: GPL-2.0 */
/* A sequence of bytes, offered in place in chunks: part of a file, a pipe, or what a zstd stream yields. */
#pragma once

#include <zstd.h>

#include "util/data/chunk.h"

struct source {
	struct chunk *chunk;
	size_t next, end; /* the unread bytes within the chunk */
	u64 offset;	  /* of the next byte */

	/* Makes `len` bytes available, if there are that many. */
	struct error *(*refill)(struct source *source, size_t len);
	struct error *failure; /* why it ended early; the owner may take it */

	int fd;	   /* borrowed */
	u64 limit; /* where the part of a file ends */
	ZSTD_DStream *zstd;
	ZSTD_inBuffer compressed;
};

void source__init_file(struct source *source, int fd, u64 offset, u64 limit);
void source__init_stream(struct source *source, int fd);
void source__exit(struct source *source);

/*
 * Gives a decompressing source, which starts zeroed, its next piece of input. The bytes must stay
 * valid until source__peek() returns NULL.
 */
void source__feed_zstd(struct source *source, const void *data, size_t size);

static inline size_t source__available(const struct source *source)
{
	return source->end - source->next;
}

/* The next `len` bytes, which is not 0, all in source->chunk; NULL if there are fewer. */
static inline const u8 *source__peek(struct source *source, size_t len)
{
	if (unlikely(source__available(source) < len)) {
		if (source->refill && !source->failure)
			source->failure = source->refill(source, len);
		if (source__available(source) < len)
			return NULL;
	}
	return source->chunk->data + source->next;
}

static inline void source__advance(struct source *source, size_t len)
{
	source->next += len;
	source->offset += len;
}
