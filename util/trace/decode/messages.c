// SPDX-License-Identifier: GPL-2.0
/* The messages of sendmsg, recvmsg and their kin, with their control messages. */
#include "util/trace/decode/decode.h"

enum { LEVEL_IP = 0, LEVEL_SOCKET = 1, LEVEL_IPV6 = 41 };
enum { SCM_DESCRIPTORS = 1, SCM_SENDER = 2, SCM_PROCESS = 4, SCM_TIMEVAL = 29 };

/* clang-format off */
static const struct name socket_control_types[] = { PREFIX(SCM_),
	VALUE(RIGHTS, 1), VALUE(CREDENTIALS, 2), VALUE(SECURITY, 3), VALUE(PIDFD, 4), VALUE(TIMESTAMP, 29),
	VALUE(TIMESTAMPNS, 35), VALUE(TIMESTAMPING, 37), VALUE(TXTIME, 61), {},
};
/* clang-format on */

static void print_control_type(const struct call *call, u32 level, u32 type, struct outbuf *out)
{
	const struct name *names = level == LEVEL_SOCKET ? socket_control_types : option_names(level);

	if (names)
		print_names(call, names, type, out);
	else
		outbuf__unsigned(out, type, 0);
}

/* Those that have just arrived are new, whatever their numbers stood for before. */
static void print_passed_descriptors(const struct argument *arg, struct cursor in, struct outbuf *out)
{
	outbuf__putc(out, '[');
	for (const char *separator = ""; cursor__has_array(&in, 1, sizeof(u32)); separator = ", ") {
		outbuf__puts(out, separator);
		if (arg->type->copy.when == COPY_AT_EXIT)
			outbuf__signed(out, (s32)cursor__u32(&in), 0);
		else
			print_descriptor(arg->call, (s32)cursor__u32(&in), out);
	}
	outbuf__putc(out, ']');
}

static void print_packet_info(u16 family, struct cursor in, struct outbuf *out)
{
	const u8 *first = family == FAMILY_INET6 ? cursor__bytes(&in, 16) : NULL;
	struct fields fields = { out };

	outbuf__unsigned(fields__add(&fields, "ifindex"), cursor__u32(&in), 0);
	if (!first)
		print_host(family, cursor__bytes(&in, sizeof(u32)), fields__add(&fields, "spec_dst"));
	print_host(family, first ?: in.next, fields__add(&fields, "addr"));
	fields__end(&fields);
}

static void print_control_data(const struct argument *arg, u32 level, u32 type, struct cursor in,
			       struct outbuf *out)
{
	enum { IP_PACKET_INFO = 8, IPV6_PACKET_INFO = 50 };
	size_t size = cursor__left(&in);
	u32 of_socket = level == LEVEL_SOCKET ? type : 0;

	if (of_socket == SCM_DESCRIPTORS || of_socket == SCM_PROCESS)
		print_passed_descriptors(arg, in, out);
	else if (of_socket == SCM_SENDER && size == 3 * sizeof(u32))
		print_credentials(in, out);
	else if (of_socket == SCM_TIMEVAL && size == 2 * (size_t)call__word_size(arg->call))
		print_timeval_item(arg, &in, out);
	else if (level == LEVEL_IP && type == IP_PACKET_INFO && size == 12)
		print_packet_info(FAMILY_INET, in, out);
	else if (level == LEVEL_IPV6 && type == IPV6_PACKET_INFO && size == 20)
		print_packet_info(FAMILY_INET6, in, out);
	else if (size == sizeof(u32))
		outbuf__printf(out, "[%d]", (s32)cursor__u32(&in));
	else
		print_buffer(arg, in, size, out);
}

/* Each has its length, with the header's, in a word, and is padded to a whole word. */
static void print_control(const struct argument *arg, struct cursor in, bool is_cut, struct outbuf *out)
{
	size_t word_size = call__word_size(arg->call), header_size = word_size + 2 * sizeof(u32);
	const char *separator = "";

	outbuf__putc(out, '[');
	while (cursor__left(&in) >= header_size) {
		u64 len = argument__read_word(arg, &in);
		u32 level = cursor__u32(&in), type = cursor__u32(&in);
		struct cursor data = cursor__slice(&in, len - header_size);
		struct fields fields = { out };

		if (data.overrun) {
			is_cut = true;
			break;
		}
		outbuf__puts(out, separator);
		print_names(arg->call, arg_socket_level.names, level, fields__add(&fields, "cmsg_level"));
		print_control_type(arg->call, level, type, fields__add(&fields, "cmsg_type"));
		print_control_data(arg, level, type, data, fields__add(&fields, "cmsg_data"));
		fields__end(&fields);
		cursor__skip(&in, ALIGN_UP(len, word_size) - len);
		separator = ", ";
	}
	outbuf__printf(out, "%s%s]", is_cut ? separator : "", is_cut ? "..." : "");
}

/* The argument's pieces are those of one message. */
static void print_message(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg), address = pieces__find(arg->pieces, PIECE_ADDRESS);
	struct cursor control = pieces__find(arg->pieces, PIECE_CONTROL);
	bool is_received = arg->type->copy.when == COPY_AT_EXIT;
	struct fields fields = { out };
	u64 words[MSGHDR_WORDS], len;

	array__for_each(word, words)
		*word = argument__read_word(arg, &in);
	len = arg->type == &arg_messages_out ? cursor__u32(&in) : (u64)arg->call->result;
	if (!address.overrun)
		print_sockaddr(arg, address, fields__add(&fields, "msg_name"));
	print_iovecs(arg, words[MSGHDR_IOVLEN], len, fields__add(&fields, "msg_iov"));
	if (!control.overrun)
		print_control(arg, control, cursor__left(&control) < words[MSGHDR_CONTROLLEN],
			      fields__add(&fields, "msg_control"));
	if (words[MSGHDR_CONTROLLEN])
		outbuf__unsigned(fields__add(&fields, "msg_controllen"), words[MSGHDR_CONTROLLEN], 0);
	if ((u32)words[MSGHDR_FLAGS] && is_received)
		print_names(arg->call, arg_message_flags.names, (u32)words[MSGHDR_FLAGS],
			    fields__add(&fields, "msg_flags"));
	if (arg->type == &arg_messages_out)
		outbuf__unsigned(fields__add(&fields, "msg_len"), len, 0);
	fields__end(&fields);
}

/* Takes a main piece, and those up to the next. */
static struct cursor take_message(struct cursor *pieces)
{
	struct cursor message = *pieces, rest = *pieces;
	struct piece piece;

	pieces__next(&rest, &piece);
	do
		*pieces = rest;
	while (pieces__next(&rest, &piece) && piece.kind != PIECE_MAIN);
	message.end = pieces->next;
	return message;
}

static void print_messages(const struct argument *arg, struct outbuf *out)
{
	u64 count =
		arg->type == &arg_messages_out ? (u64)arg->call->result : (u32)argument__neighbour(arg, 1);
	struct cursor pieces = arg->pieces;
	struct argument message = *arg;
	u64 nr = 0;

	outbuf__putc(out, '[');
	while (cursor__left(&pieces)) {
		outbuf__puts(out, nr++ ? ", " : "");
		message.pieces = take_message(&pieces);
		print_message(&message, out);
	}
	outbuf__puts(out, nr < count ? ", ...]" : "]");
}

const struct arg_type arg_message_in = { print_message, .copy = { COPY_MESSAGE, COPY_AT_ENTRY } };
const struct arg_type arg_message_out = { print_message, .copy = { COPY_MESSAGE, COPY_AT_EXIT } };
const struct arg_type arg_messages_in = { print_messages, .copy = { COPY_MESSAGES, COPY_AT_ENTRY } };
const struct arg_type arg_messages_out = { print_messages, .copy = { COPY_MESSAGES, COPY_AT_EXIT } };
