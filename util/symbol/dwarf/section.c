// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/section.h"

#include <endian.h>
#include <sys/mman.h>

#include "lib/alloc.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define ZDEBUG_MAGIC "ZLIB"
#define INFLATE_STEP (256 * KB)
#define MAX_COMPRESSION_RATIO 4096

/* With the lock held. It is dropped during the work, so that those whose bytes have come can go on. */
static void section__inflate_step(struct section *section)
{
	u64 wanted = min(section->size - section->ready, INFLATE_STEP), got;

	section->is_inflating = true;
	pthread_mutex_unlock(&section->lock);
	got = inflater__read(section->inflater, section->own_data + section->ready, wanted);
	pthread_mutex_lock(&section->lock);
	section->is_inflating = false;

	section->ready += got;
	if (got < wanted || section->ready == section->size)
		inflater__delete(take(section->inflater));
	pthread_cond_broadcast(&section->has_grown);
}

/* Returns how much is ready, which is less than `end` only if the section is damaged. */
static u64 section__inflate(struct section *section, u64 end)
{
	pthread_mutex_lock(&section->lock);
	while (section->ready < end && section->inflater) {
		if (section->is_inflating)
			pthread_cond_wait(&section->has_grown, &section->lock);
		else
			section__inflate_step(section);
	}
	pthread_mutex_unlock(&section->lock);
	return section->ready;
}

/* This is address space alone: a page costs memory once real data has reached it. */
static bool section__reserve(struct section *section, u64 size)
{
	void *room =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (room == MAP_FAILED)
		return false;
	madvise(room, size, MADV_HUGEPAGE);
	section->data = section->own_data = room;
	section->size = size;
	return true;
}

static void section__init_compressed(struct section *section, struct cursor input, u32 method, u64 size,
				     bool is_mapped)
{
	if (input.overrun || size / MAX_COMPRESSION_RATIO > cursor__left(&input) ||
	    !section__reserve(section, size))
		return;
	if (method == ELFCOMPRESS_ZLIB || method == ELFCOMPRESS_ZSTD)
		section->inflater = inflater__new(
			input, method == ELFCOMPRESS_ZLIB ? COMPRESSION_ZLIB : COMPRESSION_ZSTD, is_mapped);
}

void section__init(struct section *section, Elf *elf, Elf_Scn *scn, bool is_zdebug, bool is_mapped)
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
			section__init_compressed(section, in, compression.ch_type, compression.ch_size,
						 is_mapped);
	} else if (is_zdebug) {
		u64 size;

		cursor__skip(&in, strlen(ZDEBUG_MAGIC));
		size = be64toh(cursor__u64(&in));
		section__init_compressed(section, in, ELFCOMPRESS_ZLIB, size, is_mapped);
	} else {
		section->data = raw->d_buf;
		section->size = raw->d_size;
		section->ready = raw->d_size;
	}
}

void section__exit(struct section *section)
{
	inflater__delete(section->inflater);
	if (section->own_data)
		munmap(section->own_data, section->size);
}

u8 *section__edit(struct section *section)
{
	struct cursor in = section__read_rest(section, 0);

	if (!section->own_data && section__reserve(section, section->size))
		memcpy(section->own_data, in.next, cursor__left(&in));
	if (!section->own_data)
		section->ready = 0;
	return section->own_data;
}

struct cursor section__read(struct section *section, u64 offset, u64 len)
{
	u64 ready = atomic_load_explicit(&section->ready, memory_order_acquire);
	struct cursor in = cursor__over(NULL, 0);

	if (offset < section->size) {
		len = min(len, section->size - offset);
		if (offset + len > ready)
			ready = section__inflate(section, offset + len);
	}
	if (offset < ready)
		in = cursor__over(section->data + offset, min(len, ready - offset));
	else
		cursor__fail(&in);
	in.swap = section->swap;
	return in;
}

struct cursor section__read_block(struct section *section, u64 offset, u8 *offset_size)
{
	struct cursor in = section__read(section, offset, MAX_LENGTH_SIZE);
	u64 len = cursor__block_length(&in, offset_size);

	if (in.overrun)
		return in;
	in = section__read(section, section__offset_of(section, in.next), len);
	return cursor__slice(&in, len);
}

const char *section__string(struct section *section, u64 offset)
{
	/*
	 * A whole section ends with a NUL. To know that saves touching each string, which is far from the
	 * last.
	 */
	if (offset < section->size && section->ready == section->size && !section->data[section->size - 1])
		return (const char *)section->data + offset;

	for (u64 len = KB;; len *= 2) {
		struct cursor in = section__read(section, offset, len);

		if (memchr(in.next, 0, cursor__left(&in)))
			return (const char *)in.next;
		if (cursor__left(&in) < len)
			return NULL;
	}
}
