/* SPDX-License-Identifier: GPL-2.0 */
/* Asking a daemon. */
#pragma once

#include "lib/cursor.h"
#include "util/daemon/daemon.h"

/* A zeroed one is empty. */
struct daemon_answer {
	pid_t pid;
	u64 start_time;
	VEC(struct daemon_session) sessions;
};

/*
 * `session` is NULL for all of them. After REQUEST_STOP, it returns once the daemon has let go of its base.
 */
struct error *daemon__ask(const char *base, enum daemon_request request, const char *session,
			  struct daemon_answer *answer) __must_check;
struct error *daemon_answer__parse(struct daemon_answer *answer, struct cursor in) __must_check;
void daemon_answer__exit(struct daemon_answer *answer);
