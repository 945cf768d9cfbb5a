// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/fingerprint.h"

#include "lib/hash.h"
#include "util/symbol/cache.h"

#define NR_PIECES 16
#define PIECE_SIZE (4 * KB)

static u64 hash_pieces(u64 hash, struct cursor bytes)
{
	size_t size = cursor__left(&bytes), piece = min(size, PIECE_SIZE);

	hash = hash__pair(hash, size);
	if (size <= NR_PIECES * PIECE_SIZE)
		return size ? hash__pair(hash, hash__bytes(bytes.next, size)) : hash;
	for (size_t i = 0; i < NR_PIECES; i++)
		hash = hash__pair(hash,
				  hash__bytes(bytes.next + (size - piece) / (NR_PIECES - 1) * i, piece));
	return hash;
}

/* A segment may start with the file's headers, which stripping changes. */
static u64 elf_file__hash_code(const struct elf_file *file)
{
	u64 headers_end = file->header.e_ehsize + (u64)file->header.e_phnum * file->header.e_phentsize,
	    hash = 0;

	vec__for_each(segment, &file->segments) {
		u64 skipped = segment->p_offset ? 0 : headers_end;
		size_t size;
		const u8 *code = elf_file__bytes_at(file, segment->p_vaddr + skipped, &size);

		if (segment->p_flags & PF_X)
			hash = hash_pieces(hash__pair(hash, segment->p_vaddr), cursor__over(code, size));
	}
	return hash | 1;
}

static u64 elf_file__hash_names(const struct elf_file *file)
{
	struct elf_section strings;

	elf_file__for_each_section(section, file) {
		if (section.header.sh_type == SHT_SYMTAB &&
		    elf_file__section_at(file, section.header.sh_link, &strings))
			return hash_pieces(hash_pieces(0, elf_file__contents(file, &section)),
					   elf_file__contents(file, &strings)) |
			       1;
	}
	return 0;
}

struct fingerprint elf_file__fingerprint(const struct elf_file *file)
{
	return (struct fingerprint){ elf_file__hash_code(file), elf_file__hash_names(file) };
}

char *fingerprint__cached_name(struct fingerprint print)
{
	return xasprintf(CACHED_ELF ".%016" PRIx64, hash__pair(print.code, print.names));
}
