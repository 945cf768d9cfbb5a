/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stage between the rings and a sink, for the samples that are not stored as the kernel makes them: stack
 * dumps of --call-graph auto become callchains, and the switches of --off-cpu become waits. Both need the
 * records in time order, so they pass through a live session, and reach the next sink two rounds late. The
 * work is slow, so the rewriter is the consumer of a backlog, and takes only spans.
 *
 * The backlog's thread puts the records in order and passes the results on. It also unwinds, and whenever it
 * falls behind, the session starts more workers to share that.
 */
#pragma once

#include "lib/log.h"
#include "util/event/evlist.h"
#include "util/event/sink.h"

struct backlog;
struct rewriter;

struct build_id_cache;

struct rewriter_config {
	struct evlist *evlist;	       /* the open events */
	const struct backlog *backlog; /* that feeds it */
	struct record_sink *next;
	struct log *log;
	const struct build_id_cache *cache; /* for the unwind tables of a program that is gone */
	bool keeps_user_regs;		    /* which otherwise go with the dumps */
};

bool rewriter__is_needed(const struct evlist *evlist);

struct error *rewriter__new(const struct rewriter_config *config, struct rewriter **rewriter) __must_check;
void rewriter__delete(struct rewriter *rewriter);

struct record_sink *rewriter__sink(struct rewriter *rewriter);

/* The events as they describe what comes out. */
const struct evlist *rewriter__evlist(const struct rewriter *rewriter);

/* How long to wait for records, at most. `rewriter` may be NULL. */
int rewriter__timeout_ms(const struct rewriter *rewriter, int limit_ms);

/* Passes on all that it holds. The backlog must be empty. */
struct error *rewriter__flush(struct rewriter *rewriter) __must_check;

/* The same, after which the waits that are open end now. If they `go_on`, their rest comes later. */
struct error *rewriter__cut_waits(struct rewriter *rewriter, bool go_on) __must_check;
