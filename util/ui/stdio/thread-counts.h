/* SPDX-License-Identifier: GPL-2.0 */
/* The counts that threads leave as they exit, in a recording made with -s, as a table. */
#pragma once

#include "util/hist/tuples.h"
#include "util/session/session.h"

enum counts_style { COUNTS_BY_THREAD, COUNTS_BY_THREAD_AND_EVENT };

struct thread_counts {
	struct tool tool; /* has only a hook for records */
	struct session *session;
	struct tuples threads; /* pid and tid */
	VEC(u64_vec) counts;   /* by thread, and then by event */
};

/* Fails if the recording has no such counts. A zeroed one may be passed to thread_counts__exit(). */
struct error *thread_counts__init(struct thread_counts *counts, struct session *session) __must_check;
void thread_counts__exit(struct thread_counts *counts);

void thread_counts__print(struct thread_counts *counts, enum counts_style style, struct outbuf *out);
