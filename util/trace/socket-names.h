/* SPDX-License-Identifier: GPL-2.0 */
/* Names for sockets, such as "socket:[TCP from 10.0.0.7:40112 at 10.0.0.1:80]". */
#pragma once

#include <sys/types.h>

#include "lib/intmap.h"
#include "lib/outbuf.h"
#include "util/trace/copies.h"

#define SOCKET_PREFIX "socket:["

enum { PROTOCOL_TCP = 6, PROTOCOL_UDP = 17 };

/* `direction` is "to" or "from", for a socket that has a peer. */
void socket_ends__print(const struct socket_ends *ends, const char *direction, struct outbuf *out);

/* Asks the socket itself, through a copy of the descriptor. It needs Linux 5.6. */
bool socket_ends__read(struct socket_ends *ends, pid_t pid, s32 fd);

/* The sockets that were open before the trace began. A zeroed set is empty. */
struct socket_names {
	struct intmap tables; /* that have been read, by network namespace and protocol */
	struct intmap by_inode;
};

/* Takes in the text of /proc/net/tcp or its like, which it cuts into lines. */
void socket_names__parse(struct socket_names *names, char *table, u16 family, u16 protocol);

/*
 * For what /proc/PID/fd says of a descriptor: a better name, from the tables of the process's network
 * namespace, or `link` itself.
 */
const char *socket_names__find(struct socket_names *names, pid_t pid, s32 fd, const char *link);
void socket_names__exit(struct socket_names *names);
