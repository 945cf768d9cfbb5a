/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The recording that inject writes. It has the input's events and header features. A file keeps those in its
 * header, and a pipe sends them as records, so the input may reveal some late, and the output may need them
 * in the other form.
 */
#pragma once

#include "lib/strpool.h"
#include "util/data/build-id.h"
#include "util/data/reader.h"
#include "util/data/writer.h"

/* Zeroed, it may be passed to inject_output__exit(). */
struct inject_output {
	struct outbuf records; /* anyone may append whole records */
	struct evlist evlist;  /* the input's events at the same indices, as the passes have edited them */
	struct features features;

	const struct reader *reader;
	struct log *log;
	struct writer writer;
	bool has_no_trace; /* even if the input has a hardware trace */
	size_t nr_events_written;
	bool has_written_feature[MAX_FEATURES]; /* to a pipe */

	struct strpool build_id_keys;
	struct outbuf build_ids;	    /* of a file */
	VEC(struct file_section) aux_index; /* offsets count from the first record */
	u64 first_time, last_time;	    /* of the samples */
};

/* Refuses a path that leads to the input. */
struct error *inject_output__open(struct inject_output *output, const char *path, const struct reader *reader,
				  struct log *log) __must_check;
void inject_output__exit(struct inject_output *output);

/* Adds a copy of the input's next event, for the caller to edit; NULL if it has them all. */
struct evsel *inject_output__next_event(struct inject_output *output);

/* Writes the events and features known so far. */
struct error *inject_output__begin(struct inject_output *output) __must_check;

void inject_output__copy(struct inject_output *output, const struct record *rec);

/* A pipe's header is already written, so the events that appear later are written as records of their own. */
void inject_output__put_late_events(struct inject_output *output);

/* Call it for each sample. */
static inline void inject_output__note_time(struct inject_output *output, u64 time)
{
	if (!time)
		return;
	output->first_time = min(output->first_time ?: time, time);
	output->last_time = max(output->last_time, time);
}

/* Lists each pair of build id and path once. */
void inject_output__add_build_id(struct inject_output *output, const struct build_id_entry *entry);

/* Writes `records` out if there are enough of them, or if a pipe's reader can now act on them. */
struct error *inject_output__drain(struct inject_output *output, bool round_is_over) __must_check;

struct error *inject_output__finish(struct inject_output *output) __must_check;

/* In features.c: brings the output's features up to date with the input's. */
void inject_output__update_features(struct inject_output *output);
bool feature__is_kept(unsigned int feature, struct cursor body);
