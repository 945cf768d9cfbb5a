/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The history: what lets a recording start at any moment.
 *
 * With --switch-output or --overwrite, a file cannot lean on the records that came before it. So the records
 * are put in time order, and those about tasks and mappings are applied to a machine instead of being
 * written. When a file gets its first sample of a process, the process is first described as the machine
 * knows it at that time, and from then on its records pass. A file thus has what its own samples need, and no
 * more.
 *
 * A flight recorder holds the records in memory, and writes them only at a dump. The oldest leave by the
 * other end: they are applied to the machine, and dropped.
 */
#pragma once

#include "util/event/sink.h"
#include "util/machine/machine.h"
#include "util/session/order.h"

enum history_mode {
	HISTORY_STREAMS, /* records are written two rounds after they have come */
	HISTORY_HOLDS,	 /* a flight recorder */
	HISTORY_WATCHES, /* records are written as they come, and each file starts with all that runs */
};

struct history_config {
	enum history_mode mode;
	const struct evlist *evlist; /* as the files describe it */
	struct record_sink *next;
	struct log *log;
	size_t max_size; /* of what is held */
	u64 window;	 /* in nanoseconds, for HISTORY_HOLDS; 0 for no limit */
};

struct history {
	struct history_config config;
	struct record_sink sink;
	bool is_dumping; /* set it while overwritten rings are delivered, so that nothing is dropped before
			    the flush */
	u64 nr_outdated; /* samples that came from their ring after the records of their time had been dropped
			  */

	struct symbol_config symbols;
	struct machine *machine;
	struct order order;
	struct intmap described; /* a set: the pids that readers of the present file know as we do */
	struct outbuf out;
	u64 latest_time,
		latest_arrival; /* of the newest record: by the recording's clock, and by clock__now() */
	u64 window_start;	/* all that came before has been dropped */
	u64 horizon;		/* the time of the last record that was dropped */
	u64 last_trim;
	u64 cut_time; /* up to which records were last dropped for lack of room; 0 if never */
};

struct error *history__init(struct history *history, const struct history_config *config) __must_check;

/* A zeroed history may be passed to this and to history__flush(). */
void history__exit(struct history *history);

/* Writes all that is held. */
struct error *history__flush(struct history *history) __must_check;

/* Call it after a flush, when the next sink has begun a new file. */
struct error *history__begin_file(struct history *history) __must_check;
