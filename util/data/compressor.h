/* SPDX-License-Identifier: GPL-2.0 */
/* Packs records into COMPRESSED records, whose payloads together form one zstd stream. */
#pragma once

#include "util/data/features.h"

#define MAX_COMPRESSION_LEVEL 22

/* Records of this size together fit in one COMPRESSED record, however badly they compress. */
#define COMPRESSOR_PIECE_SIZE (60 * KB)

struct ZSTD_CCtx_s;

struct compressor {
	struct ZSTD_CCtx_s *stream;
	int level;
	u64 nr_bytes_in, nr_bytes_out;
};

struct error *compressor__init(struct compressor *compressor, int level) __must_check;

/* A zeroed compressor may be passed too. */
void compressor__exit(struct compressor *compressor);

/*
 * Takes a piece: whole records of up to COMPRESSOR_PIECE_SIZE, or one of any size. What it appends to `out`
 * holds all of the piece, so a file that ends there has lost nothing.
 */
struct error *compressor__pack(struct compressor *compressor, const void *piece, size_t size,
			       struct outbuf *out) __must_check;

/* Sets feature COMPRESSED, with the ratio so far. */
void compressor__describe(const struct compressor *compressor, struct features *features);
