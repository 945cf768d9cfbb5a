/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way to build text or bytes. A zeroed buffer grows in memory; after outbuf__init_fd() it
 * drains into a file instead. A failed write is remembered, and outbuf__flush() reports it.
 */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/error.h"

struct outbuf_behind;

struct outbuf {
	char *data;
	size_t len, cap;
	bool has_fd;
	int fd;
	int write_errno;
	u64 drained; /* bytes that have left for the file */
	struct outbuf_behind *behind;
	FILE *stream;				  /* see outbuf__share_stream() */
	bool has_colors;			  /* see lib/color.h */
	u64 nr_invisible;			  /* bytes of the colours put so far */
	void (*before_write)(struct outbuf *out); /* or NULL; runs on the thread that fills the buffer */
};

void outbuf__init_fd(struct outbuf *out, int fd);

/* For hundreds of megabytes: from now on, another core writes a full buffer while the next one fills. */
void outbuf__write_behind(struct outbuf *out);

/*
 * Foreign code is going to write to the same file, through this stream of the C library. The two keep their
 * order if outbuf__give_way() comes before each turn of that code, and the stream is then flushed with the
 * buffer.
 */
void outbuf__share_stream(struct outbuf *out, FILE *stream);
void outbuf__give_way(struct outbuf *out);

/* Frees the memory. It neither flushes nor closes. */
void outbuf__exit(struct outbuf *out);
#define __outbuf __cleanup(outbuf__exit)

struct error *outbuf__flush(struct outbuf *out) __must_check;

/* Flushes, leaving any failure for outbuf__flush() to report. */
void outbuf__drain(struct outbuf *out);

/* How many bytes have been put so far, colours apart: the difference of two positions measures a column. */
static inline u64 outbuf__position(const struct outbuf *out)
{
	return out->drained + out->len - out->nr_invisible;
}

/* For a memory buffer: its text, valid until the next write, or as a string that the caller owns. */
const char *outbuf__str(struct outbuf *out);
char *outbuf__detach(struct outbuf *out) __must_check;

void outbuf__make_room(struct outbuf *out, size_t len);

/* Appends `len` bytes, which the caller fills at once. */
static inline char *outbuf__append(struct outbuf *out, size_t len)
{
	if (unlikely(len >= out->cap - out->len))
		outbuf__make_room(out, len);
	out->len += len;
	return out->data + out->len - len;
}

static inline void outbuf__write(struct outbuf *out, const void *data, size_t len)
{
	if (len)
		memcpy(outbuf__append(out, len), data, len);
}

/* The same, but a large piece goes straight to the file, without a copy. */
void outbuf__write_large(struct outbuf *out, const void *data, size_t len);

static inline void outbuf__putc(struct outbuf *out, char c)
{
	*outbuf__append(out, 1) = c;
}

static inline void outbuf__puts(struct outbuf *out, const char *text)
{
	outbuf__write(out, text, strlen(text));
}

/* With its NUL, as cursor__cstr() reads it. */
static inline void outbuf__put_cstr(struct outbuf *out, const char *text)
{
	outbuf__write(out, text, strlen(text) + 1);
}

/* A count below 1 puts nothing. */
static inline void outbuf__repeat(struct outbuf *out, char c, s64 count)
{
	if (count > 0)
		memset(outbuf__append(out, count), c, count);
}

void outbuf__printf(struct outbuf *out, const char *format, ...) __printf(2, 3);
void outbuf__vprintf(struct outbuf *out, const char *format, va_list args) __printf(2, 0);

/* Fast forms of %*s, %*llu, %*lld and %*llx. As there, a negative width aligns to the left. */
void outbuf__padded(struct outbuf *out, const char *text, int width);
void outbuf__unsigned(struct outbuf *out, u64 value, int width);
void outbuf__signed(struct outbuf *out, s64 value, int width);
void outbuf__hex(struct outbuf *out, u64 value, int width);

/* %0*llu */
void outbuf__zero_padded(struct outbuf *out, u64 value, int width);

/* Nanoseconds as seconds, cut to 1 to 9 decimals. The width is that of the whole seconds. */
void outbuf__seconds(struct outbuf *out, u64 nsec, int width, int decimals);

/* Binary integers, in this machine's byte order. */
static inline void outbuf__put_u16(struct outbuf *out, u16 value)
{
	outbuf__write(out, &value, sizeof(value));
}

static inline void outbuf__put_u32(struct outbuf *out, u32 value)
{
	outbuf__write(out, &value, sizeof(value));
}

static inline void outbuf__put_u64(struct outbuf *out, u64 value)
{
	outbuf__write(out, &value, sizeof(value));
}
