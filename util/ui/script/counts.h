/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The counts of perf stat record, as script shows them: one for each event, CPU and thread in each interval.
 */
#pragma once

#include "util/data/stat-records.h"

struct counted {
	const struct evsel *evsel;
	s32 cpu, tid;	    /* -1 for any */
	u64 time;	    /* since counting began */
	struct count count; /* since the round before */
};

struct count_sink {
	struct error *(*add)(struct count_sink *sink, const struct counted *counted);
	struct error *(*end_round)(struct count_sink *sink, u64 time); /* or NULL */
};

/* Set the reader's `reader` and `out`, and leave the rest zero. */
struct script_counts {
	struct stat_reader reader;
	struct outbuf *out;
	struct count_set before;
	struct count_sink printer;
	bool has_heading;
};

/* Takes any record. At the end of a round the counts go to `sink` or, if that is NULL, to `out`. */
struct error *script_counts__take(struct script_counts *counts, const struct record *rec,
				  struct count_sink *sink) __must_check;

void script_counts__exit(struct script_counts *counts);
