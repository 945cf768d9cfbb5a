/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf daemon: keeps the recorders running that a configuration names.
 *
 * A daemon owns one *base* folder, which holds its lock, its log and its socket. Each *session* is a `perf
 * record` that runs in a folder of its own below that (session.h). A client sends one request to the socket,
 * and gets a row for the daemon and one for each session in return (client.h).
 */
#pragma once

#include "lib/config.h"
#include "util/daemon/session.h"
#include "util/record/signals.h"

#define DAEMON_LOCK "lock"
#define DAEMON_OUTPUT "output"
#define DAEMON_SOCKET "control"

/* The first byte of a request. What follows it is the name of a session, or nothing for all of them. */
enum daemon_request { REQUEST_LIST = 'l', REQUEST_SIGNAL = 's', REQUEST_STOP = 'q' };

/* Set the first group of fields, and leave the rest zero. */
struct daemon_server {
	const char *base; /* absolute */
	struct error *(*read_config)(struct daemon_server *server, struct config *config);
	struct log *log;

	int lock, listener;
	struct signals signals;
	u64 start_time, last_reading;
	VEC(struct daemon_session) sessions;
	char *last_seen, *last_applied; /* the configuration's sessions, or its error, as text */
};

/* Takes the base, or fails if another daemon has it. Call daemon_server__exit() even so. */
struct error *daemon_server__open(struct daemon_server *server) __must_check;

/* Goes on in a child that has no terminal, and logs to a file. `*is_parent` tells the two apart. */
struct error *daemon_server__detach(struct daemon_server *server, bool *is_parent) __must_check;

/* Returns after a signal or a request to stop, once every session has ended. */
struct error *daemon_server__run(struct daemon_server *server) __must_check;
void daemon_server__exit(struct daemon_server *server);

/*
 * Fails if anybody but this user and root may write there. Through the base they could make the daemon write
 * elsewhere, or answer in its place, and through the configuration they could make it run any command.
 */
struct error *daemon__check_writers(const char *path) __must_check;

/*
 * Binds or connects a new socket. A socket's path may be only 107 bytes long, and this one's may be longer.
 */
struct error *daemon_base__open_socket(const char *base, bool listens, int *fd) __must_check;
