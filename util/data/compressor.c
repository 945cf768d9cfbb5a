// SPDX-License-Identifier: GPL-2.0
#include "util/data/compressor.h"

#include <zstd.h>

#include "util/data/record.h"

#define FEATURE_BODY_VERSION 0
#define METHOD_ZSTD 1

/* Readers set aside this much for what one payload yields, with the rest of a record from the one before. */
#define UNPACKED_ROOM (128 * KB)

struct error *compressor__init(struct compressor *compressor, int level)
{
	*compressor = (struct compressor){ .stream = ZSTD_createCCtx(), .level = level };
	if (!compressor->stream ||
	    ZSTD_isError(ZSTD_CCtx_setParameter(compressor->stream, ZSTD_c_compressionLevel, level)))
		return error__new("cannot set up compression at level %d", level);
	return NULL;
}

void compressor__exit(struct compressor *compressor)
{
	ZSTD_freeCCtx(take(compressor->stream));
}

struct error *compressor__pack(struct compressor *compressor, const void *piece, size_t size,
			       struct outbuf *out)
{
	ZSTD_inBuffer input = { .src = piece, .size = size };
	size_t unflushed;

	/* The record has no field for the length of its payload, so it cannot be padded. */
	do {
		struct perf_event_header header = { .type = USER_RECORD_COMPRESSED };
		char *record = outbuf__append(out, RECORD_MAX_SIZE);
		ZSTD_outBuffer output = { .dst = record, .size = RECORD_MAX_SIZE, .pos = sizeof(header) };

		unflushed = ZSTD_compressStream2(compressor->stream, &output, &input, ZSTD_e_flush);
		if (ZSTD_isError(unflushed))
			return error__new("cannot compress: %s", ZSTD_getErrorName(unflushed));
		header.size = output.pos;
		memcpy(record, &header, sizeof(header));
		out->len -= RECORD_MAX_SIZE - output.pos;
		compressor->nr_bytes_out += output.pos;
	} while (unflushed);
	compressor->nr_bytes_in += size;
	return NULL;
}

void compressor__describe(const struct compressor *compressor, struct features *features)
{
	struct outbuf *body = features__set(features, FEATURE_COMPRESSED);
	u64 packed = compressor->nr_bytes_out;

	outbuf__put_u32(body, FEATURE_BODY_VERSION);
	outbuf__put_u32(body, METHOD_ZSTD);
	outbuf__put_u32(body, compressor->level);
	outbuf__put_u32(body, packed ? (compressor->nr_bytes_in + packed / 2) / packed : 0);
	outbuf__put_u32(body, UNPACKED_ROOM);
}
