/* SPDX-License-Identifier: GPL-2.0 */
/* What the session's own files share. */
#pragma once

#include "util/session/diagnosis.h"
#include "util/session/order.h"
#include "util/session/session.h"
#include "util/session/time-ranges.h"

struct session_traces {
	struct auxtrace *decoder; /* NULL for a recording without a hardware trace */
	bool is_settled;
	struct time_conv time_conv;
	struct aux_sink sink;
	struct session *session;
	struct tool *tool;
	const struct traced *traced; /* of the sample that is being delivered */
};

struct session_state {
	struct reader reader;

	struct order order;
	size_t max_bytes_held;

	time_ranges times;
	struct cpu_map cpus;
	struct error *first_damage;

	struct intmap counts;	/* the last value of each counter that samples read, by id */
	struct intmap deferred; /* the samples that wait for their user callchain, by tid */

	struct unwinder *unwinder; /* made on first use */
	u32_vec frame_ids;
	struct diagnosis diagnosis;
	struct session_traces traces;
};

/* A sample's task as it was when the sample was taken. */
struct sample_context {
	struct thread *thread;
	const char *comm;
	struct maps *maps;
	struct sample_words user_callchain; /* one that came in a record of its own */
};

/* Counts a record that has to be skipped, and takes over the error that says why. */
void session__skip_damaged(struct session *session, struct error *why);

/* pipeline.c: from a sample in its turn to the tool. */
struct error *session__deliver_sample(struct session *session, struct tool *tool, const struct record *rec,
				      const struct sample *sample) __must_check;
struct error *session__resolve_sample(struct session *session, struct tool *tool, const struct record *rec,
				      const struct sample *sample, const struct sample_context *context)
	__must_check;
void session__forget_counts(struct session *session);

/* traces.c: takes any of perf's own records. */
void session__note_trace_setup(struct session *session, const struct tool *tool, const struct record *rec);

/* stack.c */
u32 session__intern_leaf(struct session *session, const struct sample *sample, struct maps *maps);
struct error *session__intern_stack(struct session *session, const struct sample_context *context,
				    struct resolved_sample *resolved) __must_check;

/* deferred.c */
bool sample__awaits_callchain(const struct sample *sample);
struct error *session__defer_sample(struct session *session, struct tool *tool, const struct record *rec,
				    const struct sample *sample, const struct sample_context *context)
	__must_check;
struct error *session__complete_deferred(struct session *session, struct tool *tool, const struct record *rec,
					 s32 tid) __must_check;

/* Delivers the samples whose callchain never came, or with no tool, drops them. */
struct error *session__flush_deferred(struct session *session, struct tool *tool) __must_check;
