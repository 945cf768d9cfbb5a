// SPDX-License-Identifier: GPL-2.0
#include "util/data/stream.h"

#include "lib/prefetch.h"

/* Most records have the size of the one before, so the headers to come can be asked for early. */
#define RECORDS_AHEAD 4
#define LEAST_BYTES_AHEAD 2048

/* What a 32-bit program can map, and far more than any AUX area holds. */
#define MAX_PAYLOAD_SIZE (1024 * MB)

/*
 * What a byte of compressed data may grow to, once a file has had its allowance. A real record has a time of
 * its own, and so takes more than a byte; 64 KB dumps of a stack that never changes shrink 2,000 times.
 */
#define MAX_BYTES_PER_BYTE 8192
#define MAX_RECORDS_PER_BYTE 16
#define COMPRESSED_ALLOWANCE (16 * KB)

static struct cursor stream__body(const struct stream *stream, const struct record *rec)
{
	struct cursor in = record__body(rec);

	in.swap = stream->swap;
	return in;
}

static u64 stream__claimed_payload(const struct stream *stream, const struct record *rec)
{
	struct cursor in = stream__body(stream, rec);

	/* simpleperf puts the data within the record, and perf after it. */
	if (rec->type == USER_RECORD_HEADER_TRACING_DATA) {
		u32 size = cursor__u32(&in);

		return size > cursor__left(&in) ? size : 0;
	}
	return rec->type == USER_RECORD_AUXTRACE ? cursor__u64(&in) : 0;
}

static bool record__is_compressed(const struct record *rec)
{
	return rec->type == USER_RECORD_COMPRESSED || rec->type == USER_RECORD_COMPRESSED2;
}

/* Takes one whole record, if the source has one. */
static inline bool stream__cut(struct stream *stream, struct source *source, u64 offset, struct record *rec)
{
	const u8 *header = source__peek(source, RECORD_HEADER_SIZE);

	if (!header)
		return false;
	record__point_at(rec, header);
	rec->offset = offset;
	if (unlikely(stream->swap)) {
		rec->type = __builtin_bswap32(rec->type);
		rec->misc = __builtin_bswap16(rec->misc);
		rec->size = __builtin_bswap16(rec->size);
	}
	if (unlikely(rec->size < RECORD_HEADER_SIZE)) {
		stream->failure = record__error(rec, "its size is %u", rec->size);
		return false;
	}
	if (!(rec->data = source__peek(source, rec->size)))
		return false;

	if (unlikely(!record__is_from_kernel(rec))) {
		u64 payload = stream__claimed_payload(stream, rec);

		if (source == &stream->inner && (payload || record__is_compressed(rec)))
			stream->failure = record__error(rec, "it cannot lie within a compressed record");
		else if (payload > MAX_PAYLOAD_SIZE)
			stream->failure = record__error(rec, "it claims %" PRIu64 " bytes of data", payload);
		rec->payload_size = payload;
		if (stream->failure || !(rec->data = source__peek(source, rec->size + rec->payload_size)))
			return false;
	}
	if (rec->size >= LEAST_BYTES_AHEAD / RECORDS_AHEAD)
		prefetch(rec->data, (size_t)RECORDS_AHEAD * rec->size, 1);
	else
		prefetch(rec->data, LEAST_BYTES_AHEAD, rec->size);
	rec->chunk = source->chunk;
	source__advance(source, rec->size + rec->payload_size);
	return true;
}

/* The outer source stands still, and so keeps the bytes, until the inner one has used them up. */
static struct error *stream__enter(struct stream *stream, const struct record *rec)
{
	struct cursor in = stream__body(stream, rec);
	u64 size = rec->type == USER_RECORD_COMPRESSED2 ? cursor__u64(&in) : cursor__left(&in);
	const void *compressed = cursor__bytes(&in, size);

	TRY(record__check(rec, &in));
	source__feed_zstd(&stream->inner, compressed, size);
	stream->container_offset = rec->offset;
	stream->nr_compressed_bytes += size;
	return NULL;
}

static struct error *stream__check_growth(struct stream *stream, const struct record *rec)
{
	u64 earned = stream->nr_compressed_bytes + COMPRESSED_ALLOWANCE;

	if (++stream->nr_inner_records > earned * MAX_RECORDS_PER_BYTE ||
	    stream->inner.offset > earned * MAX_BYTES_PER_BYTE)
		return record__error(rec, "the compressed data grows far more than a recording's can");
	return NULL;
}

static bool stream__end(struct stream *stream)
{
	stream->has_ended = true;
	stream->is_torn = source__available(&stream->outer) || source__available(&stream->inner);
	stream->failure = error__first(stream->failure, take(stream->outer.failure));
	stream->failure = error__first(stream->failure, error__prefix(take(stream->inner.failure),
								      "compressed record at offset %#" PRIx64,
								      stream->container_offset));
	return false;
}

bool stream__next(struct stream *stream, struct record *rec)
{
	if (unlikely(stream->has_ended))
		return false;

	if (stream->inner.zstd && stream__cut(stream, &stream->inner, stream->container_offset, rec) &&
	    !(stream->failure = stream__check_growth(stream, rec)))
		return true;
	if (unlikely(stream->failure || stream->inner.failure))
		return stream__end(stream);

	if (!stream__cut(stream, &stream->outer, stream->outer.offset, rec))
		return stream__end(stream);
	if (unlikely(record__is_compressed(rec)) && (stream->failure = stream__enter(stream, rec)))
		return stream__end(stream);
	return true;
}

void stream__exit(struct stream *stream)
{
	source__exit(&stream->outer);
	source__exit(&stream->inner);
	error__delete(stream->failure);
}
