/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One record, which points into the reader's memory. Its bytes are in this machine's order, but need not be
 * aligned.
 */
#pragma once

#include "lib/cursor.h"
#include "lib/outbuf.h"
#include "lib/prefetch.h"
#include "util/data/chunk.h"
#include "util/data/format.h"

#define RECORD_HEADER_SIZE sizeof(struct perf_event_header)
#define RECORD_MAX_SIZE 0xfff8

struct record {
	u32 type;
	u16 misc;
	u16 size;	     /* the header included */
	const u8 *data;	     /* starts with the header */
	size_t payload_size; /* what follows `size` bytes, for tracing data and AUX data */
	u64 offset;	     /* in the file; for a compressed record, that of its container */
	struct chunk *chunk; /* borrowed; NULL if the bytes last only while the record is delivered */
};

/* Sets the fields that a header gives. The caller has checked that the bytes hold one. */
static inline void record__point_at(struct record *rec, const void *data)
{
	struct perf_event_header header;

	memcpy(&header, data, sizeof(header));
	rec->type = header.type;
	rec->misc = header.misc;
	rec->size = header.size;
	rec->data = data;
	rec->payload_size = 0;
}

static inline struct record record__at(const void *data)
{
	struct record rec = {};

	record__point_at(&rec, data);
	return rec;
}

static inline struct cursor record__body(const struct record *rec)
{
	return cursor__over(rec->data + RECORD_HEADER_SIZE, rec->size - RECORD_HEADER_SIZE);
}

static inline struct cursor record__payload(const struct record *rec)
{
	return cursor__over(rec->data + rec->size, rec->payload_size);
}

static inline u8 record__cpumode(const struct record *rec)
{
	return rec->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static inline bool record__is_from_kernel(const struct record *rec)
{
	return rec->type < FIRST_USER_RECORD;
}

/*
 * Asks for the bytes that parsing will read of the record at `next`, if that is like `rec`: its start, and
 * its end, which tells how much of a stack dump is filled.
 */
static inline void record__prefetch_like(const struct record *rec, const u8 *next)
{
	prefetch(next, 0, min(rec->size, 4 * CACHE_LINE_SIZE));
	prefetch(next, rec->size - sizeof(u64), 1);
}

/* The ends of rounds and the containers of compressed records, which carry no data of their own. */
static inline bool record__only_frames_others(const struct record *rec)
{
	return rec->type == USER_RECORD_FINISHED_ROUND || rec->type == USER_RECORD_COMPRESSED ||
	       rec->type == USER_RECORD_COMPRESSED2;
}

/* A copy that has a chunk of its own, which the caller puts. It has no payload. */
struct record record__copy(const struct record *rec);

/* "MMAP2", without PERF_RECORD_; NULL for a type that we do not know. */
const char *record_type__name(u32 type);

/* An error that says which record is at fault, and where it lies. */
struct error *record__error(const struct record *rec, const char *format, ...) __printf(2, 3) __must_check;

/* Fails if the cursor over the record's body has overrun. */
static inline struct error *__must_check record__check(const struct record *rec, const struct cursor *in)
{
	return unlikely(in->overrun) ? record__error(rec, "too short for its fields") : NULL;
}

/*
 * To build a record in a memory buffer, put its body between these two. The first returns where it
 * starts; the second pads it to a multiple of 8 and fills in its size, which must fit.
 */
size_t record__begin(struct outbuf *out, u32 type, u16 misc);
void record__end(struct outbuf *out, size_t start);

/* A string, its NUL, and padding to a multiple of `alignment`. */
void record__put_string(struct outbuf *out, const char *text, size_t alignment);
