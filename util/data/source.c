// SPDX-License-Identifier: GPL-2.0
#include "util/data/source.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define WINDOW_SIZE (2 * MB)
#define BUFFER_SIZE (1 * MB)

static void source__set_chunk(struct source *source, struct chunk *chunk, size_t next, size_t end)
{
	chunk__put(source->chunk);
	source->chunk = chunk;
	source->next = next;
	source->end = end;
}

static struct error *source__refill_window(struct source *source, size_t len)
{
	u64 start = ALIGN_DOWN(source->offset, (u64)sysconf(_SC_PAGESIZE));
	u64 end = min(source->limit, source->offset + max(len, WINDOW_SIZE));
	struct chunk *window;

	if (end <= source->offset + source__available(source))
		return NULL;
	TRY(chunk__map(source->fd, start, end - start, &window));
	source__set_chunk(source, window, source->offset - start, window->size);
	return NULL;
}

/* A buffer grows only with the bytes that have really come, whatever length a record claims. */
static void source__make_room(struct source *source)
{
	size_t kept = source__available(source);
	struct chunk *buffer;

	if (source->chunk && source->end < source->chunk->size)
		return;
	buffer = chunk__new(max(BUFFER_SIZE, kept * 2));
	if (kept)
		memcpy(buffer->data, source->chunk->data + source->next, kept);
	source__set_chunk(source, buffer, 0, kept);
}

static struct error *source__refill_stream(struct source *source, size_t len)
{
	while (source__available(source) < len) {
		ssize_t got;

		source__make_room(source);
		got = read(source->fd, source->chunk->data + source->end, source->chunk->size - source->end);
		if (got > 0)
			source->end += got;
		else if (!got)
			break;
		else if (errno != EINTR)
			return error__from_errno(errno, "cannot read");
	}
	return NULL;
}

static struct error *source__refill_zstd(struct source *source, size_t len)
{
	while (source__available(source) < len) {
		ZSTD_outBuffer out;
		size_t result;

		source__make_room(source);
		out = (ZSTD_outBuffer){ source->chunk->data, source->chunk->size, source->end };
		result = ZSTD_decompressStream(source->zstd, &out, &source->compressed);
		if (ZSTD_isError(result))
			return error__new("cannot decompress: %s", ZSTD_getErrorName(result));
		if (out.pos == source->end && source->compressed.pos == source->compressed.size) {
			source->refill = NULL; /* until the next piece */
			break;
		}
		source->end = out.pos;
	}
	return NULL;
}

void source__init_file(struct source *source, int fd, u64 offset, u64 limit)
{
	*source = (struct source){
		.refill = source__refill_window, .fd = fd, .offset = offset, .limit = limit
	};
}

void source__init_stream(struct source *source, int fd)
{
	*source = (struct source){ .refill = source__refill_stream, .fd = fd };
}

void source__feed_zstd(struct source *source, const void *data, size_t size)
{
	source->zstd = source->zstd ?: ZSTD_createDStream();
	if (!source->zstd && !source->failure)
		source->failure = error__from_errno(ENOMEM, "cannot decompress");
	source->compressed = (ZSTD_inBuffer){ .src = data, .size = size };
	source->refill = source__refill_zstd;
}

void source__exit(struct source *source)
{
	chunk__put(source->chunk);
	error__delete(source->failure);
	ZSTD_freeDStream(source->zstd);
	*source = (struct source){};
}
