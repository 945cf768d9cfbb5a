/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The critical path: at each moment, the one thread that the end of a recording was waiting for.
 *
 * It is found backwards, from the exit of the recorded command. The path stays on a thread back to the last
 * time that another recorded thread woke it or forked it, and goes on from there on that other thread. So a
 * wait for a timer, a device or a CPU is on the path, and a wait for another thread is replaced by what that
 * thread did. The *stretches* of the path adjoin, and add up to the wall time.
 */
#pragma once

#include "util/session/session.h"

/* A thread that has a part in the path. */
struct path_link {
	char *comm; /* its last */
	s32 tid;
	u64 first_time; /* on the path, from the path's start */
	u64 total;
};

/* Starts zeroed. */
struct critical_path {
	struct intmap stretches;     /* by tid */
	VEC(struct path_link) chain; /* in the order of their first times */
	u64 length;
};

/* Reads the session's recording through a session of its own, which is why that must be a file. */
struct error *critical_path__find(struct critical_path *path, const struct session *session) __must_check;
void critical_path__exit(struct critical_path *path);

/* How much of that time, which ends at `end`, the thread spent on the path. */
u64 critical_path__overlap(const struct critical_path *path, s32 tid, u64 end, u64 length);

/* The threads that had most of the path, as comments. */
void critical_path__print_chain(const struct critical_path *path, struct outbuf *out);
