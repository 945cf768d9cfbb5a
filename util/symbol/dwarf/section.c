// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/section.h"

#include <endian.h>
#include <limits.h>
#include <sys/mman.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif

#include "lib/alloc.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define ZDEBUG_MAGIC "ZLIB"
#define INFLATE_STEP (64 * KB)
#define MAX_COMPRESSION_RATIO 4096
#define LENGTH_IS_64_BIT UINT32_MAX

struct inflater {
	struct cursor input;
	u8 *output; /* address space alone: a page costs memory once real data has reached it */
	z_stream zlib;
	ZSTD_DStream *zstd; /* NULL for zlib */
};

/* Each of these two makes some progress, or returns false. */
static bool inflater__step_zlib(struct inflater *inflater, u64 *ready, u64 goal)
{
	z_stream *stream = &inflater->zlib;
	int status;

	stream->next_in = inflater->input.next;
	stream->avail_in = min(cursor__left(&inflater->input), (size_t)UINT_MAX);
	stream->next_out = inflater->output + *ready;
	stream->avail_out = min(goal - *ready, (u64)UINT_MAX);
	status = inflate(stream, Z_NO_FLUSH);
	inflater->input.next = stream->next_in;
	*ready = stream->next_out - inflater->output;
	return status == Z_OK;
}

static bool inflater__step_zstd(struct inflater *inflater, u64 *ready, u64 goal)
{
	ZSTD_inBuffer in = { inflater->input.next, cursor__left(&inflater->input), 0 };
	ZSTD_outBuffer out = { inflater->output + *ready, goal - *ready, 0 };

	if (ZSTD_isError(ZSTD_decompressStream(inflater->zstd, &out, &in)))
		return false;
	cursor__skip(&inflater->input, in.pos);
	*ready += out.pos;
	return in.pos || out.pos;
}

/*
 * libdeflate does all or nothing, but is over twice as fast as zlib, and a profile nearly always hits some
 * unit near the end. zlib keeps the damaged sections, whose start is still of use.
 */
static void section__inflate_whole(struct section *section __maybe_unused)
{
#ifdef HAVE_LIBDEFLATE
	struct inflater *inflater = section->inflater;
	struct libdeflate_decompressor *decompressor;

	if (inflater->zstd || !(decompressor = libdeflate_alloc_decompressor()))
		return;
	madvise(inflater->output, section->size, MADV_HUGEPAGE);
	if (libdeflate_zlib_decompress(decompressor, inflater->input.next, cursor__left(&inflater->input),
				       inflater->output, section->size, NULL) == LIBDEFLATE_SUCCESS)
		section->ready = section->size;
	libdeflate_free_decompressor(decompressor);
#endif
}

static void section__inflate(struct section *section, u64 end)
{
	struct inflater *inflater = section->inflater;
	u64 goal = min(ALIGN_UP(end, INFLATE_STEP), section->size);

	if (!section->ready && !inflater->input.overrun)
		section__inflate_whole(section);
	while (section->ready < goal && !inflater->input.overrun) {
		if (!(inflater->zstd ? inflater__step_zstd : inflater__step_zlib)(inflater, &section->ready,
										  goal))
			cursor__fail(&inflater->input);
	}
}

static void section__init_compressed(struct section *section, struct cursor input, u32 method, u64 size)
{
	struct inflater *inflater;
	void *output;

	if (input.overrun || size / MAX_COMPRESSION_RATIO > cursor__left(&input))
		return;
	output = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (output == MAP_FAILED)
		return;

	inflater = xnew(struct inflater);
	inflater->input = input;
	inflater->output = output;
	if (method == ELFCOMPRESS_ZSTD)
		inflater->zstd = ZSTD_createDStream();
	if (method == ELFCOMPRESS_ZLIB && inflateInit(&inflater->zlib) == Z_OK)
		inflateValidate(&inflater->zlib, false); /* the checksum comes last, when the data was used */
	else if (!inflater->zstd)
		cursor__fail(&inflater->input);
	section->inflater = inflater;
	section->data = output;
	section->size = size;
}

void section__init(struct section *section, Elf *elf, Elf_Scn *scn, bool is_zdebug)
{
	const char *ident = elf_getident(elf, NULL);
	Elf_Data *raw = elf_rawdata(scn, NULL);
	struct cursor in;
	GElf_Shdr header;

	*section = (struct section){};
	if (!ident || !raw || !raw->d_buf || !gelf_getshdr(scn, &header))
		return;
	section->swap = (ident[EI_DATA] == ELFDATA2LSB) != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
	in = cursor__over(raw->d_buf, raw->d_size);

	if (header.sh_flags & SHF_COMPRESSED) {
		GElf_Chdr compression;

		cursor__skip(&in, gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT));
		if (gelf_getchdr(scn, &compression))
			section__init_compressed(section, in, compression.ch_type, compression.ch_size);
	} else if (is_zdebug) {
		u64 size;

		cursor__skip(&in, strlen(ZDEBUG_MAGIC));
		size = be64toh(cursor__u64(&in));
		section__init_compressed(section, in, ELFCOMPRESS_ZLIB, size);
	} else {
		section->data = raw->d_buf;
		section->size = section->ready = raw->d_size;
	}
}

void section__exit(struct section *section)
{
	struct inflater *inflater = section->inflater;

	if (!inflater)
		return;
	inflateEnd(&inflater->zlib);
	ZSTD_freeDStream(inflater->zstd);
	munmap(inflater->output, section->size);
	free(inflater);
}

struct cursor section__read(struct section *section, u64 offset, u64 len)
{
	struct cursor in = cursor__over(NULL, 0);

	if (offset < section->size) {
		len = min(len, section->size - offset);
		if (offset + len > section->ready)
			section__inflate(section, offset + len);
	}
	if (offset < section->ready)
		in = cursor__over(section->data + offset, min(len, section->ready - offset));
	else
		cursor__fail(&in);
	in.swap = section->swap;
	return in;
}

struct cursor section__read_block(struct section *section, u64 offset, u8 *offset_size)
{
	struct cursor in = section__read(section, offset, sizeof(u32) + sizeof(u64));
	u64 len = cursor__u32(&in);

	*offset_size = len == LENGTH_IS_64_BIT ? sizeof(u64) : sizeof(u32);
	if (len == LENGTH_IS_64_BIT)
		len = cursor__u64(&in);
	if (in.overrun)
		return in;
	in = section__read(section, section__offset_of(section, in.next), len);
	return cursor__slice(&in, len);
}

const char *section__string(struct section *section, u64 offset)
{
	for (u64 len = KB;; len *= 2) {
		struct cursor in = section__read(section, offset, len);

		if (memchr(in.next, 0, cursor__left(&in)))
			return (const char *)in.next;
		if (cursor__left(&in) < len)
			return NULL;
	}
}
