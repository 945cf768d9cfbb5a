/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A session takes records from a recording or from live rings, puts them in time order, keeps the
 * machine up to date, interns each sample's address and stack, and hands the result to a tool.
 *
 *	TRY(session__open(&config, log, &session));
 *	TRY(session__run(session, &tool));
 *	... print ...
 *	return session__conclude(session);
 */
#pragma once

#include "util/auxtrace/auxtrace.h"
#include "util/data/reader.h"
#include "util/machine/machine.h"
#include "util/unwind/unwind.h"

struct filter;

/* All zero is the default. It must outlive the session. */
struct session_config {
	const char *input;
	bool force;	  /* read a file that another user owns */
	const char *time; /* --time and --cpu drop samples altogether */
	const char *cpus;
	u32 max_stack; /* 0 for no limit */
	enum unwind_style unwind_style;
	struct itrace itrace;
	struct symbol_config symbols;
};

/* -i, -f, --time, -C, --max-stack, --unwind-style, --itrace and the symbol options, for OPT_INCLUDE(). */
extern const struct option session_options[];

/* A sample, as a tool gets it. The ids are those of session->frames, and outlive the call. */
struct resolved_sample {
	const struct record *record;
	const struct sample *sample; /* for a group read, once for each member that has counted */
	struct thread *thread;
	const char *comm; /* the thread's at the time; equal names have the same address */
	u32 leaf;	  /* the frame of sample->ip */
	u32 stack;	  /* its innermost frame is usually the leaf; EMPTY_STACK if there are no callers */
	enum stack_end stack_end;
	const struct traced
		*traced; /* NULL unless it was decoded from a trace; `record` is then a bare header */
};

/* Embed this in a tool's own state. Any hook may be NULL. An error from a hook ends the run. */
struct tool {
	/* Every record, as it is read: before ordering, and whether or not it makes sense. */
	struct error *(*raw)(struct tool *tool, const struct record *rec);

	/*
	 * Every record but the samples, once the machine has applied it. Those with a time come in time
	 * order, the others at once. `id` is NULL for the records that perf writes itself.
	 */
	struct error *(*record)(struct tool *tool, const struct record *rec, const struct sample *id);

	struct error *(*sample)(struct tool *tool, const struct resolved_sample *resolved);

	const struct filter *filter; /* the one that it applies, or NULL: what that hides draws no warning */
	bool keeps_exited_names; /* otherwise a task is ":TID" after its EXIT record, as upstream has it */
	bool ignores_leaf;	 /* it is then NO_FRAME */
	bool ignores_traces;	 /* it gets the samples that were recorded, and none that are decoded */
	bool wants_stacks;
	bool wants_symbols; /* start loading each object, up to `detail`, when a frame first hits it */
	bool resolves_all;  /* it will call frames__resolve_all(), so other cores may start on that */
	enum detail detail;
};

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
	u64 nr_late;		/* delivered after a record with a later time */
	u64 nr_unknown_ids;	/* samples of no known event, which are skipped */
	u64 nr_damaged;		/* records whose fields make no sense, which are skipped */
	u64 nr_never_completed; /* samples whose deferred callchain did not come */
	u64 nr_by_stack_end[NR_STACK_ENDS];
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
	struct frames frames;
	struct session_stats stats;
	struct session_state *state;
};

DECLARE_REFCOUNTED(session)

/* Opens config->input: by default perf.data, or standard input if that is a pipe. */
struct error *session__open(const struct session_config *config, struct log *log, struct session **session)
	__must_check;

/*
 * A hardware trace adds events when the run comes to it. For a tool that lays itself out by the events,
 * this adds them now, unless the recording comes through a pipe. With --itrace, opening has done so.
 */
void session__settle_events(struct session *session);

/* Whether a hardware trace is being decoded. */
bool session__decodes(const struct session *session);

/* Delivers the whole recording. Damage is no error here: it ends the run, and session__conclude() tells. */
struct error *session__run(struct session *session, struct tool *tool) __must_check;

/* Call after the output. Warns of what was lost, skipped or left without a name, and fails if the recording
 * is damaged. */
struct error *session__conclude(struct session *session) __must_check;

/* A session on this machine, which the caller feeds. The events must outlive it. */
struct error *session__new_live(const struct session_config *config, struct evlist *evlist, struct log *log,
				struct session **session) __must_check;

/* Takes one record, and delivers those that are now known to be next. FINISHED_ROUND releases them. */
struct error *session__feed(struct session *session, struct tool *tool, const struct record *rec)
	__must_check;

/* Delivers every record that is still held back. */
struct error *session__flush(struct session *session, struct tool *tool) __must_check;

/* Whether --time or --cpu leaves it out. Such samples are never delivered, but other records are. */
bool session__drops(const struct session *session, const struct sample *sample);

/* The frame of an address that comes without a cpumode, such as a branch's end or a data address. */
u32 session__frame_at(struct session *session, struct thread *thread, u64 address);

static inline struct event_stats *session__event_stats(struct session *session, const struct evsel *evsel)
{
	return vec__slot(&session->stats.events, evsel->index);
}

/* How many records or samples the kernel dropped, by the best account that the recording gives. */
u64 session__nr_lost(const struct session *session);
