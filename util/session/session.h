/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sessions: the way from records to a tool.
 *
 * A session takes records from a recording or from live rings, and hands each sample to a tool (tool.h) with
 * its task, its address and its stack worked out. That is a pipeline of three stages:
 *
 *  - *Sequence* (sequence.c, one thread) reads records, puts them in time order, and keeps the machine up to
 *    date. It cuts the samples into batches, and gives each sample a view of its task.
 *  - *Resolve* (resolve.c, any number of workers) unwinds and interns a batch's stacks, and runs the tool's
 *    `format` hook. A worker has its own table of frames, so this takes no lock.
 *  - *Commit* (commit.c, the caller's thread) takes the batches in order. It turns a worker's ids into the
 *    session's, and calls the tool. Ids are given here, so output is the same at any number of threads.
 *
 *	TRY(session__open(&config, log, &session));
 *	TRY(session__run(session, &tool));
 *	... print ...
 *	return session__conclude(session);
 */
#pragma once

#include "util/data/reader.h"
#include "util/machine/machine.h"
#include "util/session/tool.h"

/* All zero is the default. It must outlive the session. */
struct session_config {
	const char *input;
	bool force;	  /* read a file that another user owns */
	const char *time; /* --time and --cpu drop samples altogether */
	const char *cpus;
	u32 max_stack;	       /* 0 for no limit */
	bool all_frames;       /* do not fold a runtime's machinery away */
	bool keeps_file_order; /* records are not put in time order */
	bool stitches_lbr;     /* see lbr-stitch.h; the tool then cannot lag */
	enum unwind_style unwind_style;
	struct itrace itrace;
	struct symbol_config symbols;
};

/* -i, -f, --time, -C, --max-stack, --unwind-style, --itrace and the symbol options, for OPT_INCLUDE(). */
extern const struct option session_options[];

struct event_stats {
	u64 nr_samples; /* SAMPLE records, before any filter */
	u64 period;
	u64 nr_lost; /* as LOST_SAMPLES records tell */
};

struct session_stats {
	u64 nr_records;
	u64 nr_by_type[NR_RECORD_TYPES];
	u64 nr_unknown_types;
	VEC(struct event_stats) events; /* by evsel->index; read with session__event_stats() */

	u64 nr_lost;		/* records that full rings dropped, as LOST records tell */
	u64 nr_lost_side_band;	/* those of tasks and mappings, as LOST_SAMPLES records tell */
	u64 nr_late;		/* delivered after a record with a later time */
	u64 nr_unknown_ids;	/* samples of no known event, which are skipped */
	u64 nr_damaged;		/* records whose fields make no sense, which are skipped */
	u64 nr_never_completed; /* samples whose deferred callchain did not come */
};

struct session_state;

struct session {
	struct refcnt refcnt;
	const struct session_config *config;
	struct log *log;
	struct reader *reader;	 /* NULL in a live session */
	struct evlist *evlist;	 /* a pipe can add events as it goes */
	const struct arch *arch; /* NULL for one that we have no tables for */
	struct machine *machine;
	struct session_state *state;

	CACHE_LINE_GAP(gap_before_frames);
	struct frames frames; /* the commit stage's */
	CACHE_LINE_GAP(gap_before_stats);
	struct session_stats stats; /* the sequence stage's */
};

DECLARE_REFCOUNTED(session)

/* Opens config->input: by default perf.data, or standard input if that is a pipe. */
struct error *session__open(const struct session_config *config, struct log *log, struct session **session)
	__must_check;

/*
 * A hardware trace adds events when the run comes to it. For a tool that lays itself out by the events,
 * this adds them now, unless the recording comes through a pipe. With --itrace, opening has done so.
 */
void session__add_decoded_events(struct session *session);

/* Whether a hardware trace is being decoded. */
bool session__decodes(const struct session *session);

/* Delivers the whole recording. Damage is no error here: it ends the run, and session__conclude() tells. */
struct error *session__run(struct session *session, struct tool *tool) __must_check;

struct run_progress {
	u64 nr_bytes; /* of reader->size */
	u64 nr_samples;
};

/* Not for the hooks of a tool that may lag. */
struct run_progress session__progress(const struct session *session);

/* Follows a run in place of the log's progress line. It is called now and then, on the caller's thread. */
struct run_watcher {
	struct error *(*watch)(struct run_watcher *watcher, struct run_progress progress);
	atomic_bool has_enough; /* set it to end the run early, with what has been read */
};

struct error *session__run_watched(struct session *session, struct tool *tool, struct run_watcher *watcher)
	__must_check;

/*
 * Call after the output. Warns of what was lost, skipped or left without a name, and fails if the recording
 * is damaged.
 */
struct error *session__conclude(struct session *session) __must_check;

/* A session on this machine, which the caller feeds. The events must outlive it. */
struct error *session__new_live(const struct session_config *config, struct evlist *evlist, struct log *log,
				struct session **session) __must_check;

/*
 * A run in steps, for a caller that has the records: session__begin(), session__feed() for each record, and
 * session__end(). One thread at a time takes these steps. After an error the run is over.
 */
struct error *session__begin(struct session *session, struct tool *tool) __must_check;

/* Takes one record, and passes on those that are now known to be next. FINISHED_ROUND releases them. */
struct error *session__feed(struct session *session, const struct record *rec) __must_check;

/* Returns when a tool that may lag has had all that was passed on. Until the next feed, no worker runs. */
struct error *session__sync(struct session *session) __must_check;

/* The same, after passing on every record that is still held back. The run may go on. */
struct error *session__flush(struct session *session) __must_check;

struct error *session__end(struct session *session) __must_check;

/* Abandons a run that has not ended, if there is one. Call it before freeing the tool. */
void session__stop(struct session *session);

/* Whether --time or --cpu leaves it out. Such samples are never delivered, but other records are. */
bool session__drops(const struct session *session, const struct sample *sample);

static inline struct event_stats *session__event_stats(struct session *session, const struct evsel *evsel)
{
	return vec__slot(&session->stats.events, evsel->index);
}

/* How many samples the kernel dropped, by the best account that the recording gives. */
u64 session__nr_lost(const struct session *session);
