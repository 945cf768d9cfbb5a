/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An ELF file, mapped, with no descriptor kept open. All that threads share is read when it is opened;
 * only the one that loads symbols goes on to use `elf`.
 *
 * A mapping shows what is written to its file later, as by `cp`. So what is mapped is a private copy, unless
 * the file is large, or lies where files are only ever replaced whole. lib/faults.h protects the others.
 */
#pragma once

#include <gelf.h>

#include "lib/cursor.h"
#include "lib/file.h"
#include "lib/vec.h"
#include "util/data/build-id.h"

struct elf_file {
	Elf *elf;
	char *path; /* NULL if the image is not a file's own bytes */
	struct stat st;
	const u8 *image;
	size_t size;
	int copy_fd; /* of the image, if that is a large copy in memory; or -1 */
	GElf_Ehdr header;
	VEC(GElf_Phdr) segments; /* the PT_LOAD ones */
	struct build_id build_id;
	bool has_symtab, has_dwarf;
	bool is_cut_short, is_copy;
	u64 text_size;				     /* of the section .text, or 0 */
	struct cursor debuglink, altlink, debugdata; /* the sections .gnu_*; empty if absent */
};

struct elf_section {
	Elf_Scn *scn;
	GElf_Shdr header;
	const char *name;
};

/* A compressed file, as a kernel module may be, is expanded. */
struct error *elf_file__open(const char *path, struct elf_file **file) __must_check;

/* The same without the private copy, for a short look. */
struct error *elf_file__open_in_place(const char *path, struct elf_file **file) __must_check;

/* Copies the image. NULL if it is not ELF. */
struct elf_file *elf_file__from_memory(const void *image, size_t size) __must_check;
struct elf_file *elf_file__from_compressed(const void *data, size_t size) __must_check;

void elf_file__delete(struct elf_file *file);
DEFINE_CLEANUP(struct elf_file, elf_file__delete)
#define __elf_file __cleanup(elf_file__deletep)

/* A descriptor for the same file; -1 if it has none, or its path now leads to other contents. */
int elf_file__reopen(const struct elf_file *file) __must_check;

/* Whether the mapped file has been written to since it was opened, as far as its path still tells. */
bool elf_file__was_overwritten(const struct elf_file *file);

/* Another mapping of the same bytes, for elf_end(). NULL for no file. */
Elf *elf_file__begin(const struct elf_file *file);

bool elf_file__section_at(const struct elf_file *file, size_t index, struct elf_section *section);

/* Steps from a zeroed section through all of them. */
bool elf_file__next_section(const struct elf_file *file, struct elf_section *section);

#define elf_file__for_each_section(section, file) \
	for (struct elf_section section = {}; elf_file__next_section(file, &(section));)

/* A section's bytes as they are stored; empty if the file lacks them. */
struct cursor elf_file__contents(const struct elf_file *file, const struct elf_section *section);

/* Gives a debug file's segments the offsets that they have in the object itself. */
void elf_file__restore_segments(struct elf_file *file);

bool elf_file__offset_to_address(const struct elf_file *file, u64 offset, u64 *address);
bool elf_file__address_to_offset(const struct elf_file *file, u64 address, u64 *offset);

/* What a segment has at an address, and how many bytes follow within it; NULL if there is nothing. */
const u8 *elf_file__bytes_at(const struct elf_file *file, u64 address, size_t *available);

/* The GNU build id among notes; empty if there is none. */
struct build_id build_id__from_notes(struct cursor notes);
