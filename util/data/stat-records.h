/* SPDX-License-Identifier: GPL-2.0 */
/* The records of perf stat record: its settings, and then rounds of counts. */
#pragma once

#include "util/data/counts.h"
#include "util/data/reader.h"

struct stat_settings {
	enum aggregation aggregation;
	u32 interval_ms; /* or 0 */
	bool scales;
	u32 cache_level; /* for AGGREGATE_CACHE; one that a CPU lacks, like 0, stands for its last */
};

void stat_settings__put(const struct stat_settings *settings, struct outbuf *out);

/* A STAT record for each slot, under its event's first id, and the STAT_ROUND that ends them. */
void count_set__put_round(const struct count_set *counts, bool is_interval, struct outbuf *out);

/* Set the reader, and leave the rest zero. */
struct stat_reader {
	struct reader *reader;
	struct stat_settings settings;
	struct count_set counts;
	u64 nr_rounds;
	bool has_own_times; /* its events' times leave out what a task spent on other kinds of core */
};

/* For a caller that reads the records itself. Takes any one, and tells whether it has ended a round. */
struct error *stat_reader__take(struct stat_reader *self, const struct record *rec, bool *ends_round)
	__must_check;

/* Reads on until `counts` has the next round, or else the records end. */
struct error *stat_reader__next_round(struct stat_reader *self, bool *found) __must_check;
void stat_reader__exit(struct stat_reader *self);
