/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A position in a compressed section, from which its bytes can be read in order. One thread uses it at a
 * time.
 */
#pragma once

#include "lib/cursor.h"

enum compression { COMPRESSION_ZLIB, COMPRESSION_ZSTD };

struct inflater;

/*
 * With `is_mapped`, the input is a mapping of a file, and its pages are given back once they have been read.
 */
struct inflater *inflater__new(struct cursor input, enum compression method, bool is_mapped) __must_check;
void inflater__delete(struct inflater *self);

/* zstd offers no way to copy a position. */
bool inflater__can_be_copied(const struct inflater *self);

/* Another inflater at the same position. It takes about 90 KB. */
struct inflater *inflater__copy(struct inflater *self) __must_check;

/* Returns how many bytes there were: fewer than `len` only at the end, or at damage. */
size_t inflater__read(struct inflater *self, void *to, size_t len);

/* False if there were fewer. */
bool inflater__skip(struct inflater *self, u64 len);
