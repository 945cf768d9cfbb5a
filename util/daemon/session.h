/* SPDX-License-Identifier: GPL-2.0 */
/* One recorder of a daemon's. */
#pragma once

#include <signal.h>

#include "lib/log.h"

#define SESSION_OUTPUT "output"
#define SESSION_CONTROL "control"
#define SESSION_ACK "ack"

struct daemon_session {
	char *name;
	char *run;	/* the arguments of perf record */
	pid_t pid;	/* 0 once it has ended */
	u64 start_time; /* by clock__now() */
};

/* BASE/session-NAME, which the caller frees. */
char *daemon_session__folder(const struct daemon_session *session, const char *base) __must_check;

struct error *daemon_session__start(struct daemon_session *session, const char *base, const sigset_t *mask)
	__must_check;

/* Notices its end, and logs it. It never waits. */
void daemon_session__check(struct daemon_session *session, struct log *log);

/* Waits for the end of one that has had SIGTERM, and kills it at the deadline, which is by clock__now(). */
void daemon_session__await(struct daemon_session *session, u64 deadline, struct log *log);

/* Whether the recorder answers on its control channel. */
bool daemon_session__ping(const struct daemon_session *session, const char *base);

void daemon_session__exit(struct daemon_session *session);
