// SPDX-License-Identifier: GPL-2.0
#include "lib/outbuf.h"

#include <errno.h>

#include "lib/file.h"
#include "lib/parallel.h"
#include "lib/vec.h"

#define FILE_BUFFER_SIZE (128 * KB)
#define BEHIND_BUFFER_SIZE (1 * MB) /* worth starting a thread for */
#define SHORT_FIELD_SIZE 32
#define USUAL_PRINTF_SIZE 256

void outbuf__init_fd(struct outbuf *out, int fd)
{
	*out = (struct outbuf){ .has_fd = true, .fd = fd };
}

struct outbuf_behind {
	struct job job;
	struct outbuf full; /* the job's, while that runs */
};

void outbuf__write_behind(struct outbuf *out)
{
	if (out->has_fd && !out->behind && !out->stream && parallel__nr_threads() > 1) {
		out->behind = xnew(struct outbuf_behind);
		outbuf__init_fd(&out->behind->full, out->fd);
	}
}

static void outbuf__catch_up(struct outbuf *out)
{
	if (out->behind) {
		job__wait(&out->behind->job);
		out->write_errno = out->write_errno ?: out->behind->full.write_errno;
	}
}

static void outbuf__prepare_write(struct outbuf *out)
{
	outbuf__catch_up(out);
	if (out->len && out->before_write)
		out->before_write(out);
}

static void drain_full(void *full)
{
	outbuf__drain(full);
}

static void outbuf__hand_over(struct outbuf *out)
{
	struct outbuf *full = &out->behind->full;

	outbuf__prepare_write(out);
	out->drained += out->len;
	swap(out->data, full->data);
	swap(out->cap, full->cap);
	swap(out->len, full->len);
	job__start(&out->behind->job, drain_full, full);
}

void outbuf__exit(struct outbuf *out)
{
	outbuf__catch_up(out);
	if (out->behind)
		outbuf__exit(&out->behind->full);
	free(out->behind);
	free(out->data);
	*out = (struct outbuf){};
}

void outbuf__drain(struct outbuf *out)
{
	if (!out->has_fd)
		return;
	outbuf__prepare_write(out);
	if (out->stream && !out->write_errno && (fflush(out->stream) || ferror(out->stream)))
		out->write_errno = errno ?: EIO;
	if (!out->write_errno)
		out->write_errno = file__write_all(out->fd, out->data, out->len);
	out->drained += out->len;
	out->len = 0;
}

void outbuf__share_stream(struct outbuf *out, FILE *stream)
{
	outbuf__drain(out);
	if (out->before_write)
		out->before_write(out);
	out->stream = out->has_fd ? stream : NULL;
}

void outbuf__give_way(struct outbuf *out)
{
	if (!out->stream || !out->len)
		return;
	if (!out->write_errno && fwrite(out->data, 1, out->len, out->stream) != out->len)
		out->write_errno = errno;
	out->drained += out->len;
	out->len = 0;
}

void outbuf__write_large(struct outbuf *out, const void *data, size_t len)
{
	if (!out->has_fd || len < FILE_BUFFER_SIZE / 4) {
		outbuf__write(out, data, len);
		return;
	}
	outbuf__drain(out);
	if (out->before_write)
		out->before_write(out);
	if (!out->write_errno)
		out->write_errno = file__write_all(out->fd, data, len);
	out->drained += len;
}

struct error *outbuf__flush(struct outbuf *out)
{
	outbuf__drain(out);
	return out->write_errno ? error__from_errno(out->write_errno, "cannot write the output") : NULL;
}

/* Always leaves one byte more, for outbuf__str()'s NUL. */
void outbuf__make_room(struct outbuf *out, size_t len)
{
	size_t needed;

	if (out->behind && out->len)
		outbuf__hand_over(out);
	else
		outbuf__drain(out);
	needed = max(out->len + len + 1, out->behind ? BEHIND_BUFFER_SIZE :
					 out->has_fd ? FILE_BUFFER_SIZE :
						       64);
	if (needed > out->cap)
		out->data = vec__grow(out->data, &out->cap, needed, 1);
}

const char *outbuf__str(struct outbuf *out)
{
	*outbuf__append(out, 0) = '\0';
	return out->data;
}

char *outbuf__detach(struct outbuf *out)
{
	outbuf__str(out);
	out->len = out->cap = 0;
	return take(out->data);
}

void outbuf__vprintf(struct outbuf *out, const char *format, va_list args)
{
	size_t needed = USUAL_PRINTF_SIZE;

	for (;;) {
		va_list attempt;
		int len;

		if (needed >= out->cap - out->len)
			outbuf__make_room(out, needed);
		va_copy(attempt, args);
		len = vsnprintf(out->data + out->len, out->cap - out->len, format, attempt);
		va_end(attempt);

		needed = max(len, 0);
		if (needed < out->cap - out->len)
			break;
	}
	out->len += needed;
}

void outbuf__printf(struct outbuf *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	outbuf__vprintf(out, format, args);
	va_end(args);
}

/* Most fields are a few bytes long, and two calls into libc would cost more than the rest of the work. */
static inline char *outbuf__append_field(struct outbuf *out, size_t len, int width, char fill)
{
	size_t size = max(len, (size_t)abs(width));
	char *field;

	if (unlikely(size + SHORT_FIELD_SIZE >= out->cap - out->len))
		outbuf__make_room(out, size + SHORT_FIELD_SIZE);
	field = out->data + out->len;
	out->len += size;
	if (likely(size <= SHORT_FIELD_SIZE))
		memset(field, fill, SHORT_FIELD_SIZE);
	else
		memset(field, fill, size);
	return width < 0 ? field : field + size - len;
}

void outbuf__padded(struct outbuf *out, const char *text, int width)
{
	size_t len = strlen(text);

	memcpy(outbuf__append_field(out, len, width, ' '), text, len);
}

static inline unsigned int count_decimal_digits(u64 value)
{
	static const u64 powers[] = { 0,    1e1,  1e2,	1e3,  1e4,  1e5,  1e6,	1e7,  1e8,  1e9,
				      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19 };

	/* 1233 / 4096 is just below the logarithm of 2. */
	unsigned int estimate = (64 - __builtin_clzll(value | 1)) * 1233 / 4096;

	return estimate + (value >= powers[estimate]);
}

static inline void outbuf__decimal(struct outbuf *out, u64 value, bool minus, int width, char fill)
{
	size_t len = count_decimal_digits(value) + minus;
	char *first = outbuf__append_field(out, len, width, fill), *next = first + len;

	for (; value >= 100; value /= 100) {
		*--next = (char)('0' + (u8)(value % 100) % 10);
		*--next = (char)('0' + (u8)(value % 100) / 10);
	}
	*--next = (char)('0' + (u8)value % 10);
	if (value >= 10)
		*--next = (char)('0' + (u8)value / 10);
	if (minus)
		*first = '-';
}

void outbuf__unsigned(struct outbuf *out, u64 value, int width)
{
	outbuf__decimal(out, value, false, width, ' ');
}

void outbuf__signed(struct outbuf *out, s64 value, int width)
{
	outbuf__decimal(out, value < 0 ? -(u64)value : (u64)value, value < 0, width, ' ');
}

void outbuf__hex(struct outbuf *out, u64 value, int width)
{
	size_t len = (67 - __builtin_clzll(value | 1)) / 4;
	char *first = outbuf__append_field(out, len, width, ' ');

	for (; len--; value /= 16)
		first[len] = "0123456789abcdef"[value % 16];
}

void outbuf__zero_padded(struct outbuf *out, u64 value, int width)
{
	outbuf__decimal(out, value, false, width, '0');
}

static inline void put_three_digits(char *text, u32 value)
{
	text[0] = (char)('0' + value / 100);
	text[1] = (char)('0' + value / 10 % 10);
	text[2] = (char)('0' + value % 10);
}

void outbuf__seconds(struct outbuf *out, u64 nsec, int width, int decimals)
{
	u32 fraction = nsec % NSEC_PER_SEC;
	char *text;

	outbuf__unsigned(out, nsec / NSEC_PER_SEC, width);
	text = outbuf__append(out, sizeof(".123456789") - 1);
	text[0] = '.';
	put_three_digits(text + 1, fraction / 1000000);
	put_three_digits(text + 4, fraction / 1000 % 1000);
	put_three_digits(text + 7, fraction % 1000);
	out->len -= 9 - decimals;
}
