// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/decompress.h"

#include <lzma.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#define STEP (256 * KB)
#define MAX_OUTPUT (1024 * MB)
#define MAX_XZ_MEMORY (256 * MB)
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

/* Where the next STEP bytes go; NULL once there are too many. */
static u8 *next_step(struct outbuf *out)
{
	if (out->len >= MAX_OUTPUT)
		return NULL;
	outbuf__make_room(out, STEP);
	return (u8 *)out->data + out->len;
}

static bool decompress_gzip(const void *data, size_t len, struct outbuf *out)
{
	z_stream stream = { .next_in = data, .avail_in = min(len, UINT32_MAX) };
	int status = inflateInit2(&stream, GZIP_WINDOW_BITS);

	while (status == Z_OK && (stream.next_out = next_step(out))) {
		stream.avail_out = STEP;
		status = inflate(&stream, Z_NO_FLUSH);
		out->len += STEP - stream.avail_out;
	}
	inflateEnd(&stream);
	return status == Z_STREAM_END;
}

static bool decompress_xz(const void *data, size_t len, struct outbuf *out)
{
	lzma_stream stream = { .next_in = data, .avail_in = len };
	lzma_ret status = lzma_stream_decoder(&stream, MAX_XZ_MEMORY, 0);

	while (status == LZMA_OK && (stream.next_out = next_step(out))) {
		stream.avail_out = STEP;
		status = lzma_code(&stream, LZMA_FINISH);
		out->len += STEP - stream.avail_out;
	}
	lzma_end(&stream);
	return status == LZMA_STREAM_END;
}

static bool decompress_zstd(const void *data, size_t len, struct outbuf *out)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	ZSTD_inBuffer in = { .src = data, .size = len };
	ZSTD_outBuffer step = { .size = STEP };
	size_t wanted = 1;

	while (stream && wanted && (step.dst = next_step(out))) {
		step.pos = 0;
		wanted = ZSTD_decompressStream(stream, &step, &in);
		if (ZSTD_isError(wanted) || (!step.pos && in.pos == in.size))
			break;
		out->len += step.pos;
	}
	ZSTD_freeDStream(stream);
	return !wanted;
}

static const struct format {
	const char *magic;
	bool (*decompress)(const void *data, size_t len, struct outbuf *out);
} formats[] = {
	{ "\x1f\x8b", decompress_gzip },
	{ "\3757zXZ", decompress_xz },
	{ "\x28\xb5\x2f\xfd", decompress_zstd },
};

bool decompress(const void *data, size_t len, struct outbuf *out)
{
	array__for_each(format, formats) {
		size_t magic_len = strlen(format->magic);

		if (len >= magic_len && !memcmp(data, format->magic, magic_len))
			return format->decompress(data, len, out);
	}
	return false;
}
