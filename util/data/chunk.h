/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Bytes that records are parsed from in place: a window of a file, or a buffer that a pipe, a
 * decompressor or a ring filled. Whoever keeps a record for later holds a reference to its chunk.
 */
#pragma once

#include "lib/error.h"
#include "lib/refcnt.h"

struct chunk {
	struct refcnt refcnt;
	u8 *data;
	size_t size;
	bool is_mapped;
};

DECLARE_REFCOUNTED(chunk)

/* The bytes are not initialised. */
struct chunk *chunk__new(size_t size) __must_check;

/* A read-only window. The offset is a multiple of the page size. */
struct error *chunk__map(int fd, u64 offset, size_t size, struct chunk **chunk) __must_check;
