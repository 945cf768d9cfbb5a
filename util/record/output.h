/* SPDX-License-Identifier: GPL-2.0 */
/* The end of the recorder's line: a sink that compresses, counts and writes, to one file after another. */
#pragma once

#include <stdatomic.h>

#include "util/data/compressor.h"
#include "util/data/writer.h"
#include "util/event/sink.h"

struct output_config {
	const char *path;      /* "-" for standard output */
	int compression_level; /* 0 for none */
	u64 max_size;	       /* of the records in all files together; 0 for no limit */
	bool timestamped;      /* a finished file gets the time appended to its name */
	u32 max_files;	       /* of those, only the latest are kept; 0 for all */
};

/* Chooses the path if none is set, and refuses a terminal. */
struct error *output_config__choose_path(struct output_config *config) __must_check;

/* Over all files. */
struct output_totals {
	u64 nr_bytes, nr_bytes_unpacked;
	u64 nr_samples;
	u64 nr_lost; /* as LOST records tell */
};

/*
 * Set the first group of fields, and leave the rest zero. For each file, call output__open(), deliver
 * records, and call output__finish(). Other threads than the one that delivers may read the atomic fields.
 */
struct output {
	const struct output_config *config;
	const struct evlist *evlist; /* as the files describe it */
	struct features features;

	struct record_sink sink;
	struct output_totals totals;
	atomic_bool is_full; /* max_size is reached, and records are dropped */
	_Atomic u64 file_size;
	string_vec finished; /* the files that are to be removed in their turn, and at least the last */
	time_t opening_time;

	int claim; /* a descriptor, or 0 */
	struct writer writer;
	struct compressor compressor;
	struct outbuf packed;
	u64 first_time, last_time;
};

/* Call it first. It fails if a recorder that renames its files has the same path. */
struct error *output__claim(struct output *output) __must_check;

/* The file takes the place of an earlier one only at output__commit(). */
struct error *output__open(struct output *output) __must_check;
struct error *output__commit(struct output *output) __must_check;

/* Does nothing if no file is open. */
struct error *output__finish(struct output *output) __must_check;
void output__exit(struct output *output);
