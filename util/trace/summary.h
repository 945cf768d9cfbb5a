/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of -s and -S. */
#pragma once

#include "lib/intmap.h"
#include "util/trace/call.h"

enum summary_mode { SUMMARY_BY_THREAD, SUMMARY_TOTAL };

struct summary_config {
	enum summary_mode mode;
	bool errnos, runtimes;
	bool percentiles; /* and shares, and a total */
	u32 max_rows;	  /* of each table; 0 for no limit */
};

/* Of one thread, or of all. */
struct thread_totals {
	const struct summary_config *config;
	s32 tid;
	const char *comm;
	u64 nr_events, nr_major_faults, nr_minor_faults;
	u64 runtime;
	struct intmap calls; /* to struct call_totals */
};

/* Set `config`, and leave the rest zero. */
struct summary {
	const struct summary_config *config;
	VEC(struct thread_totals *) threads;
};

/* The totals for a thread that has none yet. The summary owns it. */
struct thread_totals *summary__new_totals(struct summary *summary, s32 tid);

/* `duration` is NULL for a call whose entry or exit was not seen. */
void thread_totals__add_call(struct thread_totals *totals, const struct call *call, const u64 *duration);

void summary__print(struct summary *summary, struct outbuf *out);
void summary__exit(struct summary *summary);
