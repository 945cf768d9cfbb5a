/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Builds the report of a call: its tracepoint's fields, and copies of the memory that its plan names.
 *
 * This code is compiled twice, into the BPF program and into perf, which runs it on a task that is stopped
 * or blocked (call-reader.h). So the decoders get the same pieces from either. It is written for the
 * verifier: loops have constant bounds, and a COPIER_FUNCTION checks its pointer. Whoever includes it defines
 * that macro, and read_user() and read_user_string().
 */
#pragma once

#include <stdbool.h>

#include "util/trace/copies.h"

#define NR_ARGS 6
#define COPIES_ROOM (24 * 1024)
#define MAX_TAILS 16
#define LOWEST_ADDRESS 4096
#define ERROR_IN_PROGRESS 115
#define ERROR_RESTART_SLEEP 516

/* Makes the compiler test the very register that it goes on to use, which the verifier insists on. */
#define opaque(value) __asm__ volatile("" : "+r"(value))

/* What is left to send of a buffer that is longer than a piece. */
struct buffer_tail {
	__u64 address;
	__u32 piece, offset, end;
};

struct chunk_report {
	struct report_header stamp;
	struct chunk_note note;
	__u8 bytes[CHUNK_SIZE];
};

struct report_head {
	struct report_header stamp;

	/* The fields that both tracepoints begin with: */
	__u16 type;
	__u8 flags, preempt_count;
	__s32 pid;
	__s64 number;
};

/* The fields of either tracepoint are put so that they end where the copies begin. */
struct call_report {
	struct copy_rule rule;
	__u8 arg;
	bool has_missed;
	__u8 missed; /* a bit for each argument that could not be read whole */
	__u32 word_size;
	__u32 size;
	__u32 nr_tails, nr_tails_sent;
	struct buffer_tail tails[MAX_TAILS];
	__u64 args[NR_ARGS + 1];
	__u64 room; /* the bytes that the call has filled, and that are not yet copied */

	union {
		struct {
			struct report_head head;
			__u64 args[NR_ARGS];
		} enter;
		struct {
			__u64 unused[NR_ARGS - 1];
			struct report_head head;
			__s64 result;
		} exit;
	};
	struct copies_header header;
	__u8 copies[COPIES_ROOM + sizeof(struct piece_header) + MAX_PIECE_SIZE];
};

/* As bpf_probe_read_user() and bpf_probe_read_user_str(). */
static __always_inline long read_user(struct call_report *report, void *to, __u32 size, __u64 address);
static __always_inline long read_user_string(struct call_report *report, void *to, __u32 size, __u64 address);

static __always_inline __u64 lesser(__u64 a, __u64 b)
{
	return a < b ? a : b;
}

/*
 * For a loop's variable bound. The compiler would merge that with the constant bound, and the verifier of
 * Linux 6.1 then finds no end to the loop.
 */
static __always_inline bool is_below(__u64 index, __u64 bound)
{
	opaque(bound);
	return index < bound;
}

/* Pieces are packed, so a header may lie at any address. `bytes` are those that follow it. */
static __always_inline void put_header(__u8 *bytes, __u8 arg, __u8 kind, __u16 size)
{
	const struct piece_header header = { arg, kind, size };

	__builtin_memcpy(bytes - sizeof(header), &header, sizeof(header));
}

/* Returns whether the piece could be read. */
COPIER_FUNCTION int add_piece(struct call_report *report, __u32 kind, __u64 address, __u64 size,
			      bool is_string)
{
	__u8 *bytes;
	__u64 at, whole = size, tail;
	long got;

	if (!report)
		return false;
	at = report->size;
	size = lesser(size, MAX_PIECE_SIZE);
	opaque(at);
	opaque(size);
	if (at > COPIES_ROOM || size > MAX_PIECE_SIZE)
		return false;

	bytes = report->copies + at + sizeof(struct piece_header);
	if (kind == PIECE_UNREAD_ITEM) {
		__builtin_memcpy(bytes, &address, sizeof(address));
		got = sizeof(address);
	} else if (is_string) {
		/* The helper ends a string that it cuts with a NUL as well. */
		got = read_user_string(report, bytes, size, address);
		got -= got == (long)size;
	} else {
		got = read_user(report, bytes, size, address) ?: (long)size;
	}
	if (got < 0) {
		report->has_missed = true;
		return false;
	}
	put_header(bytes, report->arg, kind, got);
	report->size = at + sizeof(struct piece_header) + got;

	tail = report->nr_tails;
	opaque(tail);
	if (whole > MAX_PIECE_SIZE && tail < MAX_TAILS) {
		report->tails[tail] = (struct buffer_tail){ address, at + sizeof(struct piece_header),
							    MAX_PIECE_SIZE, whole };
		report->nr_tails++;
	}
	return true;
}

static __always_inline __u64 read_word(struct call_report *report, __u64 array, __u32 index)
{
	__u64 word = 0;

	if (report->word_size == 4 ? read_user(report, &word, 4, array + 4ULL * index) :
				     read_user(report, &word, 8, array + 8ULL * index))
		report->has_missed = true;
	return word;
}

static __always_inline void add_item(struct call_report *report, __u64 address, __u64 size, bool is_string)
{
	if (!add_piece(report, PIECE_ITEM, address, size, is_string))
		add_piece(report, PIECE_UNREAD_ITEM, address, 0, false);
}

/* Returns whether the list goes on. An empty main piece marks its end. */
COPIER_FUNCTION int add_list_item(struct call_report *report, __u64 list, __u32 index)
{
	__u64 string;

	if (!report)
		return false;
	string = read_word(report, list, index);
	if (string)
		add_item(report, string, report->rule.limit, true);
	else if (!report->has_missed)
		add_piece(report, PIECE_MAIN, list, 0, false);
	return string != 0;
}

COPIER_FUNCTION int add_iovec(struct call_report *report, __u64 iovecs, __u32 index)
{
	__u64 size;

	if (!report)
		return 0;
	size = lesser(read_word(report, iovecs, 2 * index + 1), report->room);
	report->room -= size;
	add_item(report, read_word(report, iovecs, 2 * index), lesser(size, report->rule.limit), false);
	return 0;
}

COPIER_FUNCTION int add_iovecs(struct call_report *report, __u64 iovecs, __u64 count)
{
	count = lesser(count, MAX_IOVECS_COPIED);
	if (!report || !add_piece(report, PIECE_IOVECS, iovecs, 2 * count * report->word_size, false))
		return 0;
	for (__u32 i = 0; i < MAX_IOVECS_COPIED && is_below(i, count); i++)
		add_iovec(report, iovecs, i);
	return 0;
}

/* In a struct mmsghdr, a word with the message's length follows the struct msghdr. */
COPIER_FUNCTION int add_message(struct call_report *report, __u64 message, __u64 nr_words)
{
	__u64 name, control, control_size;
	__u32 name_size;

	if (!report || !add_piece(report, PIECE_MAIN, message, nr_words * report->word_size, false))
		return false;
	if (nr_words > MSGHDR_WORDS && report->rule.when == COPY_AT_EXIT)
		report->room = (__u32)read_word(report, message, MSGHDR_WORDS);
	name = read_word(report, message, MSGHDR_NAME);
	name_size = read_word(report, message, MSGHDR_NAMELEN);
	if (name && name_size)
		add_piece(report, PIECE_ADDRESS, name, lesser(name_size, MAX_SOCKADDR_SIZE), false);
	control = read_word(report, message, MSGHDR_CONTROL);
	control_size = read_word(report, message, MSGHDR_CONTROLLEN);
	if (control && control_size)
		add_piece(report, PIECE_CONTROL, control, lesser(control_size, MAX_CONTROL_SIZE), false);
	add_iovecs(report, read_word(report, message, MSGHDR_IOV), read_word(report, message, MSGHDR_IOVLEN));
	return true;
}

static __always_inline void add_messages(struct call_report *report, __u64 messages, __u64 count)
{
	const __u64 nr_words = MSGHDR_WORDS + 1;

	for (__u32 i = 0; i < MAX_MESSAGES_COPIED && is_below(i, count); i++) {
		if (!add_message(report, messages + i * nr_words * report->word_size, nr_words))
			break;
	}
}

/* TCGETS and the three after it take a struct termios, and TCGETS2 and its like a struct termios2. */
static __always_inline __u32 ioctl_size(__u32 request, __u32 otherwise)
{
	return request - 0x5401 < 4 ? 36 : (request & 0x3fffff00) == 0x2c5400 ? 44 : otherwise;
}

/* `next` is the argument after this one. */
static __always_inline int add_argument(struct call_report *report, __u64 address, __u64 next)
{
	__u32 measured = 0;

	if (address < LOWEST_ADDRESS)
		return 0;
	switch (report->rule.how) {
	case COPY_STRING:
		return add_piece(report, PIECE_MAIN, address, report->rule.limit, true);
	case COPY_STRINGS:
		for (__u32 i = 0; i < MAX_STRINGS_COPIED && add_list_item(report, address, i); i++)
			;
		return 0;
	case COPY_ONE:
		return add_piece(report, PIECE_MAIN, address, report->rule.unit, false);
	case COPY_FOR_IOCTL:
		return add_piece(report, PIECE_MAIN, address, ioctl_size(report->args[1], report->rule.unit),
				 false);
	case COPY_IOVECS:
		return add_iovecs(report, address, next);
	case COPY_MESSAGE:
		return add_message(report, address, MSGHDR_WORDS);
	case COPY_MESSAGES:
		add_messages(report, address, lesser((__u32)next, report->room));
		return 0;
	case COPY_MEASURED:
		if (read_user(report, &measured, sizeof(measured), next))
			return 0;
		next = measured;
		break;
	case COPY_RETURNED:
		next = lesser(next, report->room);
		break;
	}
	next = lesser(next, MAX_BUFFER_SIZE) * report->rule.unit;
	return add_piece(report, PIECE_MAIN, address, lesser(next, report->rule.limit), false);
}

static __always_inline void begin_copies(struct call_report *report, const __u64 *args, bool is_compat)
{
	report->size = report->nr_tails = report->nr_tails_sent = report->missed = 0;
	report->word_size = is_compat ? 4 : 8;
	__builtin_memcpy(report->args, args, NR_ARGS * sizeof(*args));
}

/* Follows report->rule. */
COPIER_FUNCTION int copy_argument(struct call_report *report, __u64 arg, __u64 room)
{
	opaque(arg);
	if (!report || arg >= NR_ARGS)
		return 0;
	report->arg = arg;
	report->room = room;
	report->has_missed = false;
	add_argument(report, report->args[arg], report->args[arg + 1]);
	report->missed |= report->has_missed << report->arg;
	return 0;
}

/* Those whose rules name the occasion, and those that have a bit in `again`. */
static __always_inline void copy_arguments(struct call_report *report, const struct call_plan *plan,
					   __u8 occasion, __u64 room, __u8 again)
{
	for (__u64 i = 0; is_below(i, NR_ARGS); i++) {
		__u64 is_again = again >> i & 1;

		if (!((plan->args[i].when & occasion) | is_again))
			continue;
		report->rule = plan->args[i];
		copy_argument(report, i, room | -is_again);
	}
}

/* The `when` of the rules that apply to an exit with this result. */
static __always_inline __u8 exit_occasion(__s64 result)
{
	return result >= 0 ? COPY_AT_EXIT : result == -ERROR_RESTART_SLEEP ? COPY_IF_INTERRUPTED : 0;
}

/* The descriptor whose ends belong in the call's exit, or a negative number. */
static __always_inline __s32 socket_to_describe(const struct call_plan *plan, __u64 first_arg, __s64 result)
{
	if (!plan->socket || (result < 0 && result != -ERROR_IN_PROGRESS))
		return -1;
	return plan->socket == SOCKET_IN_RESULT ? (__s32)result : (__s32)first_arg;
}

static __always_inline void add_socket_ends(struct call_report *report, const struct socket_ends *ends)
{
	__u8 *bytes;
	__u64 at = report->size;

	opaque(at);
	if (at > COPIES_ROOM)
		return;
	bytes = report->copies + at + sizeof(struct piece_header);
	put_header(bytes, NO_ARGUMENT, PIECE_SOCKET_ENDS, sizeof(*ends));
	__builtin_memcpy(bytes, ends, sizeof(*ends));
	report->size = at + sizeof(struct piece_header) + sizeof(*ends);
}

/* Copies the next part of the report's tails. Returns false when none is left. `side` is 0 or PIECE_OF_EXIT.
 */
COPIER_FUNCTION int fill_chunk(struct call_report *report, struct chunk_report *chunk, __u32 side)
{
	struct buffer_tail *tail;
	__u64 index, size;

	if (!report || !chunk)
		return false;
	index = report->nr_tails_sent;
	opaque(index);
	if (index >= MAX_TAILS || !is_below(index, report->nr_tails))
		return false;
	tail = &report->tails[index];
	size = lesser(tail->end - tail->offset, CHUNK_SIZE);
	opaque(size);
	if (size > CHUNK_SIZE || read_user(report, chunk->bytes, size, tail->address + tail->offset))
		return false;
	chunk->note = (struct chunk_note){ NOTE_CHUNK, tail->piece | side, tail->offset, size };
	tail->offset += size;
	report->nr_tails_sent += tail->offset == tail->end;
	return true;
}
