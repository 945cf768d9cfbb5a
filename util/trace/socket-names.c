// SPDX-License-Identifier: GPL-2.0
#include "util/trace/socket-names.h"

#include <netinet/in.h>
#include <sys/xattr.h>

#include "lib/compat.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/trace/decode/decode.h"

#define STATE_LISTEN 10

/* The columns of /proc/net/tcp and its like, and of /proc/net/unix. */
enum { COLUMN_LOCAL = 1, COLUMN_PEER, COLUMN_STATE, COLUMN_INODE = 9 };
enum { COLUMN_LOCAL_INODE = 6, COLUMN_PATH };

void socket_ends__print(const struct socket_ends *ends, const char *direction, struct outbuf *out)
{
	outbuf__puts(out, SOCKET_PREFIX);
	outbuf__puts(out, ends->protocol == PROTOCOL_TCP ? "TCP" :
			  ends->protocol == PROTOCOL_UDP ? "UDP" :
			  ends->family == FAMILY_INET6	 ? "INET6" :
							   "INET");
	if (ends->peer_port && direction) {
		outbuf__printf(out, " %s ", direction);
		print_internet_endpoint(ends->family, ends->peer, ends->peer_port, out);
	}
	outbuf__puts(out, " at ");
	print_internet_endpoint(ends->family, ends->local, ends->local_port, out);
	outbuf__putc(out, ']');
}

union internet_sockaddr {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

static u16 take_address(const union internet_sockaddr *address, u8 *host)
{
	if (address->any.sa_family == AF_INET6)
		memcpy(host, &address->v6.sin6_addr, sizeof(address->v6.sin6_addr));
	else
		memcpy(host, &address->v4.sin_addr, sizeof(address->v4.sin_addr));
	return ntohs(address->v4.sin_port);
}

bool socket_ends__read(struct socket_ends *ends, pid_t pid, s32 fd)
{
	int process __close = (int)syscall(SYS_pidfd_open, pid, 0);
	int copy __close = (int)syscall(SYS_pidfd_getfd, process, fd, 0);
	union internet_sockaddr local = {}, peer = {};
	int protocol = 0;

	if (copy < 0 || getsockname(copy, &local.any, &(socklen_t){ sizeof(local) }) ||
	    (local.any.sa_family != AF_INET && local.any.sa_family != AF_INET6))
		return false;
	getsockopt(copy, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){ sizeof(protocol) });

	/* Unlike getpeername(), this answers while the connection is being made. It wants the exact size. */
	getsockopt(copy, SOL_SOCKET, SO_PEERNAME, &peer,
		   &(socklen_t){ local.any.sa_family == AF_INET ? sizeof(peer.v4) : sizeof(peer.v6) });
	*ends = (struct socket_ends){ local.any.sa_family, protocol };
	ends->local_port = take_address(&local, ends->local);
	ends->peer_port = take_address(&peer, ends->peer);
	return true;
}

/* ---- The tables in /proc ---- */

static const char *column(const char *line, int index)
{
	for (line += strspn(line, " "); index--; line += strspn(line, " "))
		line += strcspn(line, " ");
	return line;
}

/* "0100007F:1F90": the host is printed as 32-bit words, as they lie in memory. */
static u16 parse_endpoint(const char *text, u8 *host)
{
	size_t len = strcspn(text, ":");

	for (size_t at = 0; at + 8 <= min(len, 32); at += 8) {
		char digits[9] = {};
		u32 word = strtoul(memcpy(digits, text + at, 8), NULL, 16);

		memcpy(host + at / 2, &word, sizeof(word));
	}
	return text[len] ? strtoul(text + len + 1, NULL, 16) : 0;
}

static void socket_names__add(struct socket_names *names, const char *inode, struct outbuf *name)
{
	free(intmap__set(&names->by_inode, strtoull(inode, NULL, 10), outbuf__detach(name)));
}

/* The kernel lists the listeners first. A connection to one's port was accepted. */
static void socket_names__parse_internet(struct socket_names *names, char *rest, u16 family, u16 protocol)
{
	struct intmap listening __cleanup(intmap__exit) = {};

	for (strsep(&rest, "\n"); rest;) {
		const char *line = strsep(&rest, "\n");
		struct socket_ends ends = { family, protocol };
		struct outbuf name = {};

		ends.local_port = parse_endpoint(column(line, COLUMN_LOCAL), ends.local);
		ends.peer_port = parse_endpoint(column(line, COLUMN_PEER), ends.peer);
		if (strtoul(column(line, COLUMN_STATE), NULL, 16) == STATE_LISTEN)
			intmap__set(&listening, ends.local_port, names);
		socket_ends__print(&ends, intmap__find(&listening, ends.local_port) ? "from" : "to", &name);
		socket_names__add(names, column(line, COLUMN_INODE), &name);
	}
}

/* One without a path keeps its inode, by which ss(8) finds its peer. */
static void socket_names__parse_local(struct socket_names *names, char *rest)
{
	for (strsep(&rest, "\n"); rest;) {
		const char *line = strsep(&rest, "\n"), *path = column(line, COLUMN_PATH);
		struct outbuf name = {};

		if (!*path)
			continue;
		outbuf__printf(&name, SOCKET_PREFIX "LOCAL at %s]", path);
		socket_names__add(names, column(line, COLUMN_LOCAL_INODE), &name);
	}
}

void socket_names__parse(struct socket_names *names, char *table, u16 family, u16 protocol)
{
	if (family == FAMILY_LOCAL)
		socket_names__parse_local(names, table);
	else
		socket_names__parse_internet(names, table, family, protocol);
}

/* The kernel takes milliseconds to list a table, so only that of the socket's own protocol is read. */
static void socket_names__read(struct socket_names *names, pid_t pid, s32 fd)
{
	static const struct socket_table {
		const char *protocol_name, *file;
		u16 family, protocol;
	} tables[] = {
		{ "UNIX", "unix", FAMILY_LOCAL },
		{ "UNIX-STREAM", "unix", FAMILY_LOCAL },
		{ "TCP", "tcp", FAMILY_INET, PROTOCOL_TCP },
		{ "TCPv6", "tcp6", FAMILY_INET6, PROTOCOL_TCP },
		{ "UDP", "udp", FAMILY_INET, PROTOCOL_UDP },
		{ "UDPv6", "udp6", FAMILY_INET6, PROTOCOL_UDP },
	};
	char *socket __free = xasprintf("/proc/%d/fd/%d", pid, fd),
		     *net __free = xasprintf("/proc/%d/ns/net", pid);
	char protocol_name[32] = {};
	struct stat namespace;

	if (getxattr(socket, "system.sockprotoname", protocol_name, sizeof(protocol_name) - 1) < 0 ||
	    stat(net, &namespace))
		return;
	array__for_each(table, tables) {
		char *text __free = NULL;

		if (!text__equals(table->protocol_name, protocol_name) ||
		    intmap__set(&names->tables,
				(u64) namespace.st_ino << 32 | table->family << 16 | table->protocol, names))
			continue;
		text = file__read_text("/proc/%d/net/%s", pid, table->file);
		socket_names__parse(names, text, table->family, table->protocol);
	}
}

const char *socket_names__find(struct socket_names *names, pid_t pid, s32 fd, const char *link)
{
	if (!text__starts_with(link, SOCKET_PREFIX))
		return link;
	socket_names__read(names, pid, fd);
	return intmap__find(&names->by_inode, strtoull(link + strlen(SOCKET_PREFIX), NULL, 10)) ?: link;
}

void socket_names__exit(struct socket_names *names)
{
	intmap__for_each(entry, &names->by_inode)
		free(entry->value);
	intmap__exit(&names->by_inode);
	intmap__exit(&names->tables);
}
