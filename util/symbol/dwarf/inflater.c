// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/inflater.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "lib/alloc.h"

/*
 * The stream is read raw, between its header and its checksum: that comes last, when the data has been used.
 */
#define ZLIB_HEADER_SIZE 2

#define MAX_STEP (1024 * MB) /* both libraries count in 32 bits */
#define SKIP_STEP (256 * KB)
#define RELEASE_STEP (256 * KB)

#ifdef HAVE_LIBDEFLATE

#include <isa-l/igzip_lib.h>

/* ISA-L is over twice as fast as zlib. */
typedef struct inflate_state deflate_stream;

static void deflate_stream__init(deflate_stream *stream)
{
	isal_inflate_init(stream);
}

static void deflate_stream__copy(deflate_stream *to, deflate_stream *from)
{
	*to = *from;
}

static bool deflate_stream__run(deflate_stream *stream)
{
	return isal_inflate(stream) == ISAL_DECOMP_OK;
}

static void deflate_stream__exit(deflate_stream *stream __maybe_unused)
{
}

#else

#include <zlib.h>

typedef z_stream deflate_stream;

/* Where one of these two fails, so does the next step. */
static void deflate_stream__init(deflate_stream *stream)
{
	inflateInit2(stream, -MAX_WBITS);
}

static void deflate_stream__copy(deflate_stream *to, deflate_stream *from)
{
	inflateCopy(to, from);
}

static bool deflate_stream__run(deflate_stream *stream)
{
	return inflate(stream, Z_NO_FLUSH) == Z_OK;
}

static void deflate_stream__exit(deflate_stream *stream)
{
	inflateEnd(stream);
}

#endif

struct inflater {
	struct cursor input; /* marked as overrun when nothing more can come */
	const u8 *resident;  /* where the input that has not been given back begins; NULL to give none back */
	ZSTD_DStream *zstd;  /* NULL for zlib */
	deflate_stream deflate;
};

struct inflater *inflater__new(struct cursor input, enum compression method, bool is_mapped)
{
	struct inflater *self = xnew(struct inflater);

	self->input = input;
	self->resident = is_mapped ? input.next : NULL;
	if (method == COMPRESSION_ZLIB) {
		cursor__skip(&self->input, ZLIB_HEADER_SIZE);
		deflate_stream__init(&self->deflate);
	} else if (!(self->zstd = ZSTD_createDStream())) {
		cursor__fail(&self->input);
	}
	return self;
}

/* The kernel maps the pages again if another inflater reads them. */
static void inflater__release_input(struct inflater *self)
{
	size_t page_size = getpagesize();
	const u8 *first = self->resident - (uintptr_t)self->resident % page_size;

	madvise((void *)first, ALIGN_DOWN((size_t)(self->input.next - first), page_size), MADV_DONTNEED);
	self->resident = self->input.next;
}

void inflater__delete(struct inflater *self)
{
	if (!self)
		return;
	if (self->resident)
		inflater__release_input(self);
	deflate_stream__exit(&self->deflate);
	ZSTD_freeDStream(self->zstd);
	free(self);
}

bool inflater__can_be_copied(const struct inflater *self)
{
	return !self->zstd;
}

struct inflater *inflater__copy(struct inflater *self)
{
	struct inflater *copy = xnew(struct inflater);

	copy->input = self->input;
	copy->resident = self->resident;
	deflate_stream__copy(&copy->deflate, &self->deflate);
	return copy;
}

/*
 * Each of these two returns how many bytes it wrote, and fails the input when it can make no more progress.
 */
static size_t inflater__step_deflate(struct inflater *self, u8 *to, size_t len)
{
	deflate_stream *stream = &self->deflate;
	bool goes_on;

	stream->next_in = (u8 *)self->input.next;
	stream->avail_in = min(cursor__left(&self->input), MAX_STEP);
	stream->next_out = to;
	stream->avail_out = min(len, MAX_STEP);
	goes_on = deflate_stream__run(stream) && stream->next_out > to;
	self->input.next = stream->next_in;
	if (!goes_on)
		cursor__fail(&self->input);
	return min((size_t)(stream->next_out - to), len);
}

static size_t inflater__step_zstd(struct inflater *self, u8 *to, size_t len)
{
	ZSTD_inBuffer in = { self->input.next, cursor__left(&self->input), 0 };
	ZSTD_outBuffer out = { to, len, 0 };

	if (ZSTD_isError(ZSTD_decompressStream(self->zstd, &out, &in)) || (!in.pos && !out.pos))
		cursor__fail(&self->input);
	else
		cursor__skip(&self->input, in.pos);
	return out.pos;
}

size_t inflater__read(struct inflater *self, void *to, size_t len)
{
	size_t done = 0;

	while (done < len && !self->input.overrun)
		done += (self->zstd ? inflater__step_zstd : inflater__step_deflate)(self, (u8 *)to + done,
										    len - done);
	if (self->resident && self->input.next - self->resident >= (ptrdiff_t)RELEASE_STEP)
		inflater__release_input(self);
	return done;
}

bool inflater__skip(struct inflater *self, u64 len)
{
	u8 *scratch __free = xmalloc(SKIP_STEP);

	while (len && !self->input.overrun)
		len -= inflater__read(self, scratch, min(len, SKIP_STEP));
	return !len;
}
