/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tools: what a session hands its samples to.
 *
 * A tool is a struct tool, embedded in a command's own state, with the hooks that the command needs. Most
 * have only `sample`. All hooks but `format` run one at a time, in time order, on the thread that runs the
 * session.
 *
 * A tool that sets `may_lag` gets the whole pipeline: other threads read ahead and unwind, and its hooks run
 * a few thousand samples behind them. They may read what they are given, the session's frames, the events,
 * the features, and the machine's cgroups and kernel mappings, all of which change only while the pipeline
 * is empty. They may not look at the machine's threads, the reader's position or the session's statistics.
 * Without `may_lag`, each hook runs before the next record is read, and may look at anything.
 */
#pragma once

#include "lib/parallel.h"
#include "lib/prefetch.h"
#include "util/auxtrace/auxtrace.h"
#include "util/machine/task-view.h"
#include "util/unwind/unwind.h"

struct filter;
struct session;
struct tool;
struct worker;

/* A sample, as a tool gets it. */
struct resolved_sample {
	const struct record *record;
	const struct sample *sample;
	const struct task_view *task;

	/* NULL unless the sample was decoded from a hardware trace. `record` is then a bare header. */
	const struct traced *traced;

	/*
	 * The table that the ids below belong to. For `format` it is a worker's: its frames' ids last until
	 * its generation changes, and its locations' ids for the whole run, unless the tool ignores the leaf.
	 * For the other hooks it is the session's, whose ids all outlive the call.
	 */
	struct frames *frames;
	u32 leaf;	  /* the frame of sample->ip */
	const u32 *chain; /* the frames of its stack, innermost first; that is usually the leaf */
	u32 chain_length;
	u32 stack; /* the same as one id; EMPTY_STACK if there are no callers, and for `format` */
	enum stack_end stack_end;
	bool is_inferred; /* a caller was found by reading instructions, for want of unwind tables */

	struct sample_bytes formatted; /* what `format` has made of the sample */
};

/* The frame of an address that comes without a cpumode, such as a branch's end or a data address. */
static inline u32 resolved_sample__frame_at(const struct resolved_sample *resolved, u64 address)
{
	return frames__intern_anywhere(resolved->frames, resolved->task->kernel_maps, resolved->task->maps,
				       address);
}

#define MAX_UPCOMING_SAMPLES 64

struct upcoming_samples {
	const struct frames *frames;
	size_t nr;
	struct upcoming_sample {
		const struct evsel *evsel;
		const struct task_view *task;
		u32 leaf;
	} at[MAX_UPCOMING_SAMPLES];
};

/* One link in a tool's chain of filters. Embed it in the filter's own state. */
struct sample_filter {
	/* Sees, in time order, each sample that the filters before it have let through. */
	bool (*drops)(struct sample_filter *filter, const struct resolved_sample *resolved);
	struct sample_filter *next;
};

/* Any hook may be NULL. An error from a hook ends the run. */
struct tool {
	CACHE_LINE_GAP(gap_before); /* every thread reads this struct, and the state around it changes */

	/* Before the first record, and after the last unless the run has failed. */
	struct error *(*begin)(struct tool *tool, struct session *session);
	struct error *(*end)(struct tool *tool, struct session *session);

	/* Every record as it is read, before ordering, even a damaged one. Not with may_lag. */
	struct error *(*raw)(struct tool *tool, const struct record *rec);

	/* The same, after all that the record has made the session deliver. Only for session__run(). */
	struct error *(*after_raw)(struct tool *tool, const struct record *rec);

	/*
	 * Every record but the samples, once the machine has applied it. Those with a time come in time
	 * order, the others at once. `id` is NULL for the records that perf writes itself.
	 */
	struct error *(*record)(struct tool *tool, const struct record *rec, const struct sample *id);

	/*
	 * Turns a sample into bytes. It runs on several threads at once and in no order, so it may change
	 * only state that the tool keeps for this worker. The bytes go to `sample` if there is such a hook,
	 * and otherwise to `out`, in time order.
	 */
	struct error *(*format)(struct tool *tool, struct worker *worker,
				const struct resolved_sample *resolved, struct outbuf *out);
	struct outbuf *out;

	/* A sample that reads a group's counters comes once for each member that has counted. */
	struct error *(*sample)(struct tool *tool, const struct resolved_sample *resolved);

	/*
	 * For a tool without stacks, whose time would go on waiting for its own tables. It is told the leaves
	 * of the next few dozen samples, on the thread that will then call `format`, or else `sample`, for
	 * them.
	 */
	void (*prefetch)(struct tool *tool, struct worker *worker, const struct upcoming_samples *upcoming);

	struct sample_filter *filters; /* what they drop reaches neither `sample` nor `out` */
	const struct filter *hidden;   /* what the tool will not show, and so draws no warning; or NULL */

	bool may_lag;
	bool keeps_exited_names; /* otherwise a task is ":TID" after its EXIT record, as upstream has it */
	bool ignores_leaf;	 /* it is then NO_FRAME */
	bool ignores_tasks;	 /* with ignores_leaf and no stacks: a sample's task may be the idle one */
	bool ignores_traces;	 /* it gets the samples that were recorded, and none that are decoded */
	bool ignores_reads;	 /* it gets a sample that reads counters once, as it was recorded */
	bool keeps_unknown;	 /* it passes records of unknown type on, so they draw no warning */
	bool never_folds;	 /* it needs the frames of a runtime's machinery too */
	bool keeps_dropped;	 /* its first filter gets what --time and --cpu leave out, and drops that */
	bool wants_stacks;
	bool wants_symbols; /* start loading each object, up to `detail`, when a frame first hits it */
	bool resolves_all;  /* it will call frames__resolve_all(), so other cores may start on that */
	enum detail detail;

	CACHE_LINE_GAP(gap_after);
};

/* Puts the filter at the end of the chain. It must outlive the run. */
static inline void tool__add_filter(struct tool *tool, struct sample_filter *filter)
{
	struct sample_filter **link = &tool->filters;

	while (*link)
		link = &(*link)->next;
	*link = filter;
}

/* One for each thread of the pipeline, and one for the samples that do not go through it. */
#define MAX_WORKERS (PARALLEL_MAX_THREADS + 1)

/* Below MAX_WORKERS. A tool keeps its state for each worker in an array. */
unsigned int worker__index(const struct worker *worker);

/*
 * For a `format` hook that unwinds by itself: appends the user frames of the sample's stack dump, as ids in
 * resolved->frames, until `ids` holds `max_frames`. `guide` may be NULL.
 */
struct error *worker__unwind(struct worker *worker, const struct resolved_sample *resolved, size_t max_frames,
			     struct unwind_guide *guide, u32_vec *ids, enum stack_end *end) __must_check;

/* Whether that has found a caller by reading instructions. */
bool worker__has_inferred(const struct worker *worker);
