/* SPDX-License-Identifier: GPL-2.0 */
/* What the session's own files share. */
#pragma once

#include "lib/pipeline.h"
#include "util/data/marks.h"
#include "util/session/batch.h"
#include "util/session/diagnosis.h"
#include "util/session/lbr-stitch.h"
#include "util/session/order.h"
#include "util/session/time-ranges.h"
#include "util/unwind/rules.h"

/* Resolves the samples that go straight to the tool. It interns into the session's own table. */
#define DIRECT_WORKER PARALLEL_MAX_THREADS

struct worker {
	struct session *session;
	unsigned int index;
	struct frames *frames; /* its own, or the session's */
	struct frames own_frames;
	VEC(struct batch_item) items; /* a few of the batch at hand, unpacked */
	struct unwinder *unwinder;    /* made on first use */
	struct diagnosis diagnosis;   /* of its own frames, for a tool that has no use for the session's */

	CACHE_LINE_GAP(gap);
	u32_vec session_ids; /* of its frames; this belongs to the commit stage */
};

struct session_traces {
	struct auxtrace *decoder; /* NULL for a recording without a hardware trace */
	bool was_tried;		  /* to make one */
	struct time_conv time_conv;
	struct aux_sink sink;
	struct session *session;
	const struct traced *traced; /* of the sample that is being delivered */
};

struct session_state {
	struct session *session;
	struct tool *tool; /* NULL between runs */
	struct run_watcher *watcher;
	struct worker *workers[MAX_WORKERS]; /* each is made on first use */
	struct batch *batches[PIPELINE_MAX_SLOTS];
	struct pipeline pipeline;
	struct rule_store rules;
	CACHE_LINE_GAP(gap_before_sequence);

	/* The sequence stage's. */
	struct reader reader;
	struct order order;
	size_t max_bytes_held;
	time_ranges times;
	struct cpu_map cpus;
	struct error *first_damage;
	struct intmap counts;	/* the last value of each counter that samples read, by id */
	struct intmap deferred; /* the samples that wait for their user callchain, by tid */
	struct session_traces traces;
	struct batch *open_batch; /* the one that is being filled; or NULL */
	struct task_view view;	  /* of the sample at hand */
	struct error *reading_error;

	/* The commit stage's. */
	CACHE_LINE_GAP(gap_before_commit);
	struct diagnosis diagnosis;
	u32_vec direct_chain; /* of a sample that goes straight to the tool */
	struct outbuf direct_output;
	struct lbr_stitcher stitcher;
};

/* Counts a record that has to be skipped, and takes over the error that says why. */
void session__skip_damaged(struct session *session, struct error *why);

/*
 * run.c. Where the pipeline has failed these return &error__finished, which the public functions replace
 * with the reason.
 */
struct error *session__open_batch(struct session *session) __must_check;
struct error *session__submit(struct session *session) __must_check;
struct error *session__drain(struct session *session) __must_check;

/* sequence.c */
struct error *session__sequence(struct session *session, const struct record *rec) __must_check;
struct error *session__release_all(struct session *session) __must_check;
struct error *session__sequence_sample(struct session *session, struct batch_item *item) __must_check;

/* The last steps for a sample that has its task: the filters on time and CPU, and group reads. */
struct error *session__pass_sample(struct session *session, struct batch_item *item) __must_check;
void session__forget_counts(struct session *session);

/* resolve.c */
struct worker *session__worker(struct session *session, unsigned int index);
void session__delete_workers(struct session *session);
void session__forget_workers_frames(struct session *session);
void worker__resolve_batch(struct worker *worker, struct batch *batch);

/* Unpacks items from `first` on into worker->items, and returns how many. */
size_t worker__unpack(struct worker *worker, const struct batch *batch, size_t first);
struct error *worker__make_unwinder(struct worker *worker) __must_check;

/* stack.c */
struct error *worker__gather_chain(struct worker *worker, const struct batch_item *item, u32_vec *chains,
				   struct resolved_sample *resolved) __must_check;

/* Time in a runtime's machinery belongs to the function that it serves, which then becomes the leaf. */
void worker__fold_leaf(const struct worker *worker, const struct batch_item *item,
		       struct resolved_sample *resolved);

/*
 * Sets all but the table of frames, `traced` and `formatted`; and the stack's id is still EMPTY_STACK. The
 * chain is appended to `chains`.
 */
static inline struct error *__must_check worker__resolve(struct worker *worker, const struct batch_item *item,
							 u32_vec *chains, struct resolved_sample *resolved)
{
	const struct tool *tool = worker->session->state->tool;

	resolved->record = &item->rec;
	resolved->sample = &item->sample;
	resolved->task = item->task;
	resolved->leaf = NO_FRAME;
	resolved->chain = NULL;
	resolved->chain_length = 0;
	resolved->stack = EMPTY_STACK;
	resolved->stack_end = STACK_AS_RECORDED;
	resolved->is_inferred = false;
	if (!tool->ignores_leaf)
		resolved->leaf = batch_item__intern_leaf(item, worker->frames);
	if (unlikely(item->sample.misc & MISC_HAS_RUNTIME) && !tool->ignores_leaf)
		worker__fold_leaf(worker, item, resolved);
	return tool->wants_stacks ? worker__gather_chain(worker, item, chains, resolved) : NULL;
}

/* commit.c */
struct error *session__commit_batch(struct session *session, struct batch *batch) __must_check;

/* Resolves and commits one item, while the pipeline is empty. */
struct error *session__deliver_directly(struct session *session, const struct batch_item *item) __must_check;

/*
 * Interning just the leaf costs less at commit than on a worker, whose id would then have to be translated.
 */
static inline bool tool__needs_workers(const struct tool *tool)
{
	return tool->wants_stacks || tool->format;
}

/* Whether anything that runs at commit looks at a sample's frames. */
static inline bool tool__needs_session_ids(const struct tool *tool)
{
	return (tool->sample || tool->filters) && (!tool->ignores_leaf || tool->wants_stacks);
}

void diagnosis__count_for(struct diagnosis *diagnosis, const struct tool *tool, const struct batch_item *item,
			  const struct resolved_sample *resolved);

/* traces.c: takes any of perf's own records. */
void session__note_trace_setup(struct session *session, const struct tool *tool, const struct record *rec);

/* deferred.c */
bool sample__awaits_callchain(const struct sample *sample);
struct error *session__defer_sample(struct session *session, const struct batch_item *item) __must_check;
struct error *session__complete_deferred(struct session *session, const struct record *rec, s32 tid)
	__must_check;

/* Passes on the samples whose callchain never came, or between runs, drops them. */
struct error *session__flush_deferred(struct session *session) __must_check;
