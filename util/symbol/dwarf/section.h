/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A section of DWARF. A compressed one is inflated only as far as it is read, and its bytes never move. Any
 * thread may read: one that needs the start of a section does not wait for another that needs its end.
 */
#pragma once

#include <gelf.h>
#include <pthread.h>
#include <stdatomic.h>

#include "util/symbol/dwarf/inflater.h"

/* A zeroed section is empty. */
struct section {
	const u8 *data;
	u64 size;
	_Atomic u64 ready; /* how much of the data is there yet */
	bool swap;
	u8 *own_data; /* the same as `data`, unless that lies in the file */

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t has_grown;
	bool is_inflating;
	struct inflater *inflater; /* NULL when no more can come */
};

/*
 * `is_zdebug`: the section's name says that it is compressed in GNU's old way. `is_mapped`: the handle's
 * bytes are a mapping of a file.
 */
void section__init(struct section *section, Elf *elf, Elf_Scn *scn, bool is_zdebug, bool is_mapped);
void section__exit(struct section *section);

/* All the bytes that there are, to be changed, which is allowed until other threads read the section. */
u8 *section__edit(struct section *section);

/* Up to `len` bytes from `offset` on. The cursor is marked as overrun if there are none. */
struct cursor section__read(struct section *section, u64 offset, u64 len);

static inline struct cursor section__read_rest(struct section *section, u64 offset)
{
	return section__read(section, offset, UINT64_MAX);
}

/* Units and tables start with their length. Its first 4 bytes say whether it, and their offsets, are wide. */
#define LENGTH_IS_64_BIT UINT32_MAX
#define MAX_LENGTH_SIZE (sizeof(u32) + sizeof(u64))

static inline u64 cursor__block_length(struct cursor *in, u8 *offset_size)
{
	u64 len = cursor__u32(in);

	*offset_size = len == LENGTH_IS_64_BIT ? sizeof(u64) : sizeof(u32);
	return len == LENGTH_IS_64_BIT ? cursor__u64(in) : len;
}

/* Returns what follows the length of such a block, and tells the size of the offsets in it. */
struct cursor section__read_block(struct section *section, u64 offset, u8 *offset_size);

/* NULL if no whole string is there. */
const char *section__string(struct section *section, u64 offset);

static inline u64 section__offset_of(const struct section *section, const u8 *byte)
{
	return byte - section->data;
}
