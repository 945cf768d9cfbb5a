// SPDX-License-Identifier: GPL-2.0
/* Socket addresses, messages and options. */
#include <arpa/inet.h>

#include "util/trace/decode/decode.h"

#define MAX_OPTION_SIZE 64

enum { FAMILY_LOCAL = 1, FAMILY_INET = 2, FAMILY_INET6 = 10, FAMILY_NETLINK = 16 };

/* clang-format off */
ENUM_TYPE(socket_type, PREFIX(SOCK_),
	BITS(STREAM, 1, 0xf), BITS(DGRAM, 2, 0xf), BITS(RAW, 3, 0xf), BITS(RDM, 4, 0xf),
	BITS(SEQPACKET, 5, 0xf), BITS(DCCP, 6, 0xf), BITS(PACKET, 10, 0xf), FLAG(CLOEXEC, 0x80000),
	FLAG(NONBLOCK, 0x800));
/* clang-format on */

static void print_protocol(const struct argument *arg, struct outbuf *out)
{
	u32 family = arg->call->args[0];

	if (family == FAMILY_INET || family == FAMILY_INET6)
		print_names(arg->call, arg_ip_protocol.names, arg->value, out);
	else if (family == FAMILY_NETLINK)
		print_names(arg->call, arg_netlink_protocol.names, arg->value, out);
	else
		outbuf__unsigned(out, arg->value, 0);
}

const struct arg_type arg_protocol = { print_protocol, .shows_zero = true };

/* ---- Addresses ---- */

struct internet_address {
	char host[INET6_ADDRSTRLEN];
	u16 port;
};

/* `in` starts after the family. */
static bool internet_address__parse(struct internet_address *address, u16 family, struct cursor in)
{
	struct in6_addr host;

	if (family != FAMILY_INET && family != FAMILY_INET6)
		return false;
	address->port = ntohs(cursor__u16(&in));
	cursor__skip(&in, family == FAMILY_INET6 ? sizeof(u32) : 0); /* the flow label */
	cursor__copy(&in, &host, family == FAMILY_INET6 ? sizeof(host) : sizeof(struct in_addr));
	return !in.overrun && inet_ntop(family == FAMILY_INET6 ? AF_INET6 : AF_INET, &host, address->host,
					sizeof(address->host));
}

/* Cuts `path` down to the name, and tells whether that is an abstract one. */
static bool local_path__trim(struct cursor *path)
{
	if (cursor__left(path) && !*path->next) {
		cursor__skip(path, 1);
		return true;
	}
	path->end = path->next + strnlen((const char *)path->next, cursor__left(path));
	return false;
}

bool print_endpoint(struct cursor sockaddr, struct outbuf *out)
{
	u16 family = cursor__u16(&sockaddr);
	struct internet_address address;

	if (internet_address__parse(&address, family, sockaddr)) {
		outbuf__printf(out, family == FAMILY_INET6 ? "[%s]:%u" : "%s:%u", address.host, address.port);
		return true;
	}
	if (family != FAMILY_LOCAL || !cursor__left(&sockaddr))
		return false;
	outbuf__puts(out, local_path__trim(&sockaddr) ? "@" : "");
	print_bare((const char *)sockaddr.next, cursor__left(&sockaddr), out);
	return true;
}

static void print_sockaddr(const struct argument *arg, struct cursor in, struct outbuf *out)
{
	u16 family = cursor__u16(&in);
	struct internet_address address;
	struct fields fields = { out };

	print_names(arg->call, arg_family.names, family, fields__add(&fields, "family"));
	if (internet_address__parse(&address, family, in)) {
		outbuf__unsigned(fields__add(&fields, "port"), address.port, 0);
		outbuf__puts(fields__add(&fields, "addr"), address.host);
	} else if (family == FAMILY_NETLINK) {
		cursor__skip(&in, sizeof(u16));
		outbuf__unsigned(fields__add(&fields, "pid"), cursor__u32(&in), 0);
		print_address(cursor__u32(&in), fields__add(&fields, "groups"));
	} else if (family == FAMILY_LOCAL && cursor__left(&in)) {
		outbuf__puts(fields__add(&fields, "path"), local_path__trim(&in) ? "@" : "");
		print_quoted(in, false, out);
	} else if (cursor__left(&in)) {
		print_buffer(arg, in, cursor__left(&in), fields__add(&fields, "data"));
	}
	fields__end(&fields);
}

static void print_sockaddr_arg(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	if (cursor__left(&in) < sizeof(u16))
		print_address(arg->value, out);
	else
		print_sockaddr(arg, in, out);
}

const struct arg_type arg_sockaddr_in = { print_sockaddr_arg,
					  .copy = { COPY_COUNTED, COPY_AT_ENTRY, 1, MAX_SOCKADDR_SIZE } };
const struct arg_type arg_sockaddr_out = { print_sockaddr_arg,
					   .copy = { COPY_MEASURED, COPY_AT_EXIT, 1, MAX_SOCKADDR_SIZE } };

/* ---- Messages ---- */

static void print_message(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg), address = pieces__find(arg->pieces, PIECE_ADDRESS);
	struct fields fields = { out };
	u64 words[MSGHDR_WORDS];

	array__for_each(word, words)
		*word = argument__read_word(arg, &in);
	if (!address.overrun)
		print_sockaddr(arg, address, fields__add(&fields, "msg_name"));
	print_iovecs(arg, words[MSGHDR_IOVLEN], fields__add(&fields, "msg_iov"));
	if (words[MSGHDR_CONTROLLEN])
		outbuf__unsigned(fields__add(&fields, "msg_controllen"), words[MSGHDR_CONTROLLEN], 0);
	if ((u32)words[MSGHDR_FLAGS] && arg->type == &arg_message_out)
		print_names(arg->call, arg_message_flags.names, (u32)words[MSGHDR_FLAGS],
			    fields__add(&fields, "msg_flags"));
	fields__end(&fields);
}

static void print_first_message(const struct argument *arg, struct outbuf *out)
{
	outbuf__putc(out, '[');
	print_message(arg, out);
	outbuf__puts(out, (u32)argument__neighbour(arg, 1) > 1 ? ", ...]" : "]");
}

const struct arg_type arg_message_in = { print_message, .copy = { COPY_MESSAGE, COPY_AT_ENTRY } };
const struct arg_type arg_message_out = { print_message, .copy = { COPY_MESSAGE, COPY_AT_EXIT } };
const struct arg_type arg_messages_in = { print_first_message, .copy = { COPY_MESSAGE, COPY_AT_ENTRY } };

/* ---- Options ---- */

static void print_option_name(const struct argument *arg, struct outbuf *out)
{
	static const struct arg_type *const by_level[] = {
		[0] = &arg_ip_option,	[1] = &arg_socket_option, [6] = &arg_tcp_option,
		[17] = &arg_udp_option, [41] = &arg_ipv6_option,
	};
	u32 level = argument__neighbour(arg, -1);

	if (level < ARRAY_SIZE(by_level) && by_level[level])
		print_names(arg->call, by_level[level]->names, arg->value, out);
	else
		outbuf__unsigned(out, arg->value, 0);
}

static void print_option(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	if (cursor__left(&in) == sizeof(u32))
		print_int_in_memory(arg, out);
	else
		print_buffer(arg, in, cursor__left(&in), out);
}

const struct arg_type arg_option_name = { print_option_name, .shows_zero = true };
const struct arg_type arg_option_in = { print_option,
					.copy = { COPY_COUNTED, COPY_AT_ENTRY, 1, MAX_OPTION_SIZE } };
const struct arg_type arg_option_out = { print_option,
					 .copy = { COPY_MEASURED, COPY_AT_EXIT, 1, MAX_OPTION_SIZE } };
