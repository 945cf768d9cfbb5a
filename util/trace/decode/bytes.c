// SPDX-License-Identifier: GPL-2.0
/* Strings, buffers, and lists of them. */
#include "util/trace/decode/decode.h"

#define MAX_LISTED_STRING 1024

/* An octal escape is as short as it can be without taking in a digit that follows. */
static void print_escape(u8 byte, bool before_digit, struct outbuf *out)
{
	static const char letters[] = { ['\t'] = 't', ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f',
					['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\' };

	outbuf__putc(out, '\\');
	if (byte < sizeof(letters) && letters[byte]) {
		outbuf__putc(out, letters[byte]);
		return;
	}
	for (int shift = 6; shift >= 0; shift -= 3) {
		if (before_digit || byte >> shift || !shift)
			outbuf__putc(out, (char)('0' + (byte >> shift & 7)));
	}
}

static void print_escaped(const u8 *next, const u8 *end, bool is_bare, struct outbuf *out)
{
	for (; next < end; next++) {
		bool is_plain = *next >= ' ' && *next <= '~' && *next != '"' && *next != '\\';

		if (is_plain && !(is_bare && (*next == '<' || *next == '>')))
			outbuf__putc(out, (char)*next);
		else
			print_escape(*next, next + 1 < end && next[1] >= '0' && next[1] <= '7', out);
	}
}

void print_bare(const char *text, size_t len, struct outbuf *out)
{
	print_escaped((const u8 *)text, (const u8 *)text + len, true, out);
}

void print_quoted(struct cursor bytes, bool is_cut, struct outbuf *out)
{
	outbuf__putc(out, '"');
	print_escaped(bytes.next, bytes.end, false, out);
	outbuf__puts(out, is_cut ? "\"..." : "\"");
}

void print_text(struct cursor bytes, struct outbuf *out)
{
	const u8 *nul = memchr(bytes.next, 0, cursor__left(&bytes));

	bytes.end = nul ?: bytes.end;
	print_quoted(bytes, !nul, out);
}

/* Appends those of the call's chunks that continue the piece which starts at `first`. */
static void call__gather_tail(const struct call *call, const u8 *first, struct outbuf *whole)
{
	bool is_of_entry = first >= call->at_entry.next && first < call->at_entry.end;
	u32 piece = is_of_entry ? first - call->at_entry.next : (first - call->at_exit.next) | PIECE_OF_EXIT;

	for (struct cursor in = call->chunks; cursor__left(&in);) {
		struct chunk_note chunk;
		struct cursor bytes;

		cursor__copy(&in, &chunk, sizeof(chunk));
		bytes = cursor__slice(&in, chunk.size);
		if (chunk.piece == piece && chunk.offset == whole->len)
			outbuf__write(whole, bytes.next, cursor__left(&bytes));
	}
}

static void print_start(struct cursor bytes, u64 size, u32 limit, struct outbuf *out)
{
	u64 shown = min(min(size, limit), cursor__left(&bytes));

	print_quoted(cursor__slice(&bytes, shown), shown < size, out);
}

static void print_long_buffer(const struct call *call, struct cursor bytes, u64 size, struct outbuf *out)
{
	struct outbuf whole __outbuf = {};

	outbuf__write(&whole, bytes.next, cursor__left(&bytes));
	call__gather_tail(call, bytes.next, &whole);
	print_start(cursor__over(whole.data, whole.len), size, call->style->string_limit, out);
}

void print_buffer(const struct argument *arg, struct cursor bytes, u64 size, struct outbuf *out)
{
	if (unlikely(cursor__left(&bytes) == MAX_PIECE_SIZE))
		print_long_buffer(arg->call, bytes, size, out);
	else
		print_start(bytes, size, arg->call->style->string_limit, out);
}

static void print_string(const struct argument *arg, struct outbuf *out)
{
	print_text(argument__memory(arg), out);
}

/* How many bytes count: those that a read returns, or all that the argument offers. */
static u64 argument__filled(const struct argument *arg, u64 offered)
{
	return arg->type->copy.when == COPY_AT_EXIT ? min(offered, (u64)arg->call->result) : offered;
}

static void print_counted(const struct argument *arg, struct outbuf *out)
{
	print_buffer(arg, argument__memory(arg), argument__filled(arg, argument__neighbour(arg, 1)), out);
}

static void print_link(const struct argument *arg, struct outbuf *out)
{
	print_quoted(argument__memory(arg), false, out);
}

static void print_random_bytes(const struct argument *arg, struct outbuf *out)
{
	struct cursor bytes = argument__memory(arg);
	u64 shown = min(cursor__left(&bytes), arg->call->style->string_limit);

	outbuf__putc(out, '"');
	for (u64 i = 0; i < shown; i++)
		outbuf__printf(out, "\\x%02x", cursor__u8(&bytes));
	outbuf__puts(out, shown < (u64)arg->call->result ? "\"..." : "\"");
}

static void print_strings(const struct argument *arg, struct outbuf *out)
{
	struct cursor pieces = arg->pieces;
	const char *separator = "";
	struct piece piece = {};

	outbuf__putc(out, '[');
	while (pieces__next(&pieces, &piece) && piece.kind != PIECE_MAIN) {
		outbuf__puts(out, separator);
		if (piece.kind == PIECE_ITEM)
			print_text(piece.bytes, out);
		else
			print_address(cursor__u64(&piece.bytes), out);
		separator = ", ";
	}
	outbuf__puts(out, piece.kind == PIECE_MAIN ? "]" : ", ...]");
}

void print_iovecs(const struct argument *arg, u64 count, u64 filled_in_all, struct outbuf *out)
{
	struct cursor pieces = arg->pieces, iovecs = pieces__find(pieces, PIECE_IOVECS);
	u64 room = arg->type->copy.when == COPY_AT_EXIT ? filled_in_all : UINT64_MAX, nr = 0;
	struct piece piece;

	outbuf__putc(out, '[');
	while (pieces__next(&pieces, &piece)) {
		struct fields fields = { out };
		u64 base, len, filled;

		if (piece.kind != PIECE_ITEM && piece.kind != PIECE_UNREAD_ITEM)
			continue;
		base = argument__read_word(arg, &iovecs);
		len = argument__read_word(arg, &iovecs);
		filled = min(len, room);
		room -= filled;
		outbuf__puts(out, nr++ ? ", " : "");
		if (piece.kind == PIECE_ITEM)
			print_buffer(arg, piece.bytes, filled, fields__add(&fields, "iov_base"));
		else
			print_address(base, fields__add(&fields, "iov_base"));
		outbuf__unsigned(fields__add(&fields, "iov_len"), len, 0);
		fields__end(&fields);
	}
	outbuf__puts(out, nr >= count ? "]" : nr ? ", ...]" : "...]");
}

static void print_iovecs_arg(const struct argument *arg, struct outbuf *out)
{
	print_iovecs(arg, argument__neighbour(arg, 1), arg->call->result, out);
}

void print_array(const struct argument *arg, u64 count, item_printer *print_item, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	u64 nr = 0;

	outbuf__putc(out, '[');
	while (nr < count && cursor__left(&in)) {
		outbuf__puts(out, nr++ ? ", " : "");
		print_item(arg, &in, out);
	}
	outbuf__puts(out, nr < count ? ", ...]" : "]");
}

const struct arg_type arg_path = { print_string, .copy = { COPY_STRING, COPY_AT_ENTRY, 1, MAX_PIECE_SIZE } };
const struct arg_type arg_string = { print_string,
				     .copy = { COPY_STRING, COPY_AT_ENTRY, 1, MAX_LISTED_STRING } };
const struct arg_type arg_strings = { print_strings,
				      .copy = { COPY_STRINGS, COPY_AT_ENTRY, 1, MAX_LISTED_STRING } };
const struct arg_type arg_environment = { print_strings, .is_on_request = true,
					  .copy = { COPY_STRINGS, COPY_AT_ENTRY, 1, MAX_PIECE_SIZE } };
const struct arg_type arg_string_out = { print_string,
					 .copy = { COPY_RETURNED, COPY_AT_EXIT, 1, MAX_PIECE_SIZE } };
const struct arg_type arg_link_out = { print_link,
				       .copy = { COPY_RETURNED, COPY_AT_EXIT, 1, MAX_PIECE_SIZE } };
const struct arg_type arg_buffer_in = { print_counted, .copy = { COPY_COUNTED, COPY_AT_ENTRY, 1 } };
const struct arg_type arg_buffer_out = { print_counted, .copy = { COPY_RETURNED, COPY_AT_EXIT, 1 } };
const struct arg_type arg_random_bytes = { print_random_bytes, .copy = { COPY_RETURNED, COPY_AT_EXIT, 1 } };
const struct arg_type arg_iovecs_in = { print_iovecs_arg, .copy = { COPY_IOVECS, COPY_AT_ENTRY } };
const struct arg_type arg_iovecs_out = { print_iovecs_arg, .copy = { COPY_IOVECS, COPY_AT_EXIT } };
