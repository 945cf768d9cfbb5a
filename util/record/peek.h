/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stacks for the waits that the kernel gives none for: those that began before the recording, and all of an
 * ordinary user's. /proc tells where a blocked thread stands, and its stack can be read as a debugger would.
 * The result is a sample of the off-CPU event, with no register but the stack and instruction pointers.
 */
#pragma once

#include "lib/log.h"
#include "util/data/sideband.h"
#include "util/event/sink.h"
#include "util/event/thread-map.h"

/* A zeroed one never peeks. */
struct peeker {
	struct evsel *evsel;
	clockid_t clock;
	bool at_every_wait;
	struct intmap switched; /* the last switch of each thread that has had one lately, by tid */
	u8 *stack;
	struct outbuf record;
};

/* Call it once the event is open. If the kernel will not sample it, its layout is changed to hold a dump. */
struct error *peeker__init(struct peeker *peeker, struct evsel *off_cpu, struct log *log) __must_check;
void peeker__exit(struct peeker *peeker);

/* Must see every record that is not a sample. */
void peeker__note(struct peeker *peeker, const struct evlist *evlist, const struct record *rec);

/* How long to wait for records, at most, so that few waits are over by then. */
int peeker__patience_ms(const struct peeker *peeker, int limit_ms);

/* These deliver a sample for each thread that is blocked: of those that have just left their CPU, or of the
 * map's. */
struct error *peeker__visit_latest(struct peeker *peeker, struct record_sink *sink) __must_check;
struct error *peeker__visit(struct peeker *peeker, const struct thread_map *threads, struct record_sink *sink)
	__must_check;
