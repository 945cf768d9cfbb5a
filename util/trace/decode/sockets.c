// SPDX-License-Identifier: GPL-2.0
/* Socket addresses and options. */
#include <arpa/inet.h>

#include "util/trace/decode/decode.h"

#define MAX_OPTION_SIZE 64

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
	struct in6_addr host; /* or the start of it */
	u16 port;
};

/* `in` starts after the family. */
static bool internet_address__parse(struct internet_address *address, u16 family, struct cursor in)
{
	if (family != FAMILY_INET && family != FAMILY_INET6)
		return false;
	address->port = ntohs(cursor__u16(&in));
	cursor__skip(&in, family == FAMILY_INET6 ? sizeof(u32) : 0); /* the flow label */
	cursor__copy(&in, &address->host,
		     family == FAMILY_INET6 ? sizeof(address->host) : sizeof(struct in_addr));
	return !in.overrun;
}

void print_host(u16 family, const void *host, struct outbuf *out)
{
	char text[INET6_ADDRSTRLEN];

	outbuf__puts(out, inet_ntop(family == FAMILY_INET6 ? AF_INET6 : AF_INET, host, text, sizeof(text)));
}

void print_internet_endpoint(u16 family, const void *host, u16 port, struct outbuf *out)
{
	outbuf__puts(out, family == FAMILY_INET6 ? "[" : "");
	print_host(family, host, out);
	outbuf__puts(out, family == FAMILY_INET6 ? "]:" : ":");
	outbuf__unsigned(out, port, 0);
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
		print_internet_endpoint(family, &address.host, address.port, out);
		return true;
	}
	if (family != FAMILY_LOCAL || !cursor__left(&sockaddr))
		return false;
	outbuf__puts(out, local_path__trim(&sockaddr) ? "@" : "");
	print_bare((const char *)sockaddr.next, cursor__left(&sockaddr), out);
	return true;
}

void print_sockaddr(const struct argument *arg, struct cursor in, struct outbuf *out)
{
	u16 family = cursor__u16(&in);
	struct internet_address address;
	struct fields fields = { out };

	print_names(arg->call, arg_family.names, family, fields__add(&fields, "family"));
	if (internet_address__parse(&address, family, in)) {
		outbuf__unsigned(fields__add(&fields, "port"), address.port, 0);
		print_host(family, &address.host, fields__add(&fields, "addr"));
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

static void print_sockaddr_or_pointer(const struct argument *arg, struct cursor in, struct outbuf *out)
{
	if (cursor__left(&in) < sizeof(u16))
		print_address(arg->value, out);
	else
		print_sockaddr(arg, in, out);
}

static void print_sockaddr_arg(const struct argument *arg, struct outbuf *out)
{
	print_sockaddr_or_pointer(arg, argument__memory(arg), out);
}

/* What the program said that there is room for. The call replaces it by the whole length of the address. */
static u32 room_for_sockaddr(const struct call *call, unsigned int index)
{
	struct cursor in = pieces__find(pieces__of_arg(call->at_entry, index), PIECE_MAIN);
	u32 room = cursor__u32(&in);

	return in.overrun ? UINT32_MAX : room;
}

static void print_filled_sockaddr(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	in.end = in.next + min(cursor__left(&in), (size_t)room_for_sockaddr(arg->call, arg->index + 1));
	print_sockaddr_or_pointer(arg, in, out);
}

static void print_sockaddr_length(const struct argument *arg, struct outbuf *out)
{
	u32 room = room_for_sockaddr(arg->call, arg->index);
	struct cursor in = argument__memory(arg);
	u32 length = cursor__u32(&in);

	if (room < length)
		outbuf__printf(out, "[%u => %u]", room, length);
	else
		print_int_in_memory(arg, out);
}

const struct arg_type arg_sockaddr_length = {
	print_sockaddr_length, .copy = { COPY_ONE, COPY_AT_ENTRY | COPY_AT_EXIT, sizeof(u32) }
};
const struct arg_type arg_sockaddr_in = { print_sockaddr_arg,
					  .copy = { COPY_COUNTED, COPY_AT_ENTRY, 1, MAX_SOCKADDR_SIZE } };
const struct arg_type arg_sockaddr_out = { print_filled_sockaddr,
					   .copy = { COPY_MEASURED, COPY_AT_EXIT, 1, MAX_SOCKADDR_SIZE } };

/* ---- Options ---- */

const struct name *option_names(u32 level)
{
	static const struct arg_type *const by_level[] = {
		[0] = &arg_ip_option,	[1] = &arg_socket_option, [6] = &arg_tcp_option,
		[17] = &arg_udp_option, [41] = &arg_ipv6_option,
	};

	return level < ARRAY_SIZE(by_level) && by_level[level] ? by_level[level]->names : NULL;
}

static void print_option_name(const struct argument *arg, struct outbuf *out)
{
	const struct name *names = option_names(argument__neighbour(arg, -1));

	if (names)
		print_names(arg->call, names, arg->value, out);
	else
		outbuf__unsigned(out, arg->value, 0);
}

void print_credentials(struct cursor in, struct outbuf *out)
{
	struct fields fields = { out };

	outbuf__signed(fields__add(&fields, "pid"), (s32)cursor__u32(&in), 0);
	outbuf__signed(fields__add(&fields, "uid"), (s32)cursor__u32(&in), 0);
	outbuf__signed(fields__add(&fields, "gid"), (s32)cursor__u32(&in), 0);
	fields__end(&fields);
}

static void print_linger(struct cursor in, struct outbuf *out)
{
	struct fields fields = { out };

	outbuf__signed(fields__add(&fields, "l_onoff"), (s32)cursor__u32(&in), 0);
	outbuf__signed(fields__add(&fields, "l_linger"), (s32)cursor__u32(&in), 0);
	fields__end(&fields);
}

static void print_option(const struct argument *arg, struct outbuf *out)
{
	enum { LEVEL_SOCKET = 1, LINGER = 13, PEERCRED = 17, RCVTIMEO = 20, SNDTIMEO = 21 };
	u32 option = (u32)argument__neighbour(arg, -2) == LEVEL_SOCKET ? argument__neighbour(arg, -1) : 0;
	struct cursor in = argument__memory(arg);
	size_t size = cursor__left(&in);

	if (option == LINGER && size == 2 * sizeof(u32))
		print_linger(in, out);
	else if (option == PEERCRED && size == 3 * sizeof(u32))
		print_credentials(in, out);
	else if ((option == RCVTIMEO || option == SNDTIMEO) && size == 2 * (size_t)call__word_size(arg->call))
		print_timeval_item(arg, &in, out);
	else if (size == sizeof(u32))
		print_int_in_memory(arg, out);
	else
		print_buffer(arg, in, cursor__left(&in), out);
}

const struct arg_type arg_option_name = { print_option_name, .shows_zero = true };
const struct arg_type arg_option_in = { print_option,
					.copy = { COPY_COUNTED, COPY_AT_ENTRY, 1, MAX_OPTION_SIZE } };
const struct arg_type arg_option_out = { print_option,
					 .copy = { COPY_MEASURED, COPY_AT_EXIT, 1, MAX_OPTION_SIZE } };
