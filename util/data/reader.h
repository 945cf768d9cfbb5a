/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads a recording in any of its forms, and yields its records in file order, decompressed and in this
 * machine's byte order. The events and features are known once it is open, for a pipe too.
 */
#pragma once

#include "lib/log.h"
#include "util/data/features.h"
#include "util/data/record.h"

struct tracepoints;
struct reader_state;

struct reader {
	const char *path; /* as it was given; "-" is standard input */
	bool is_pipe;	  /* in the pipe form, even if that is stored in a file */
	bool is_swapped;  /* it was written in the opposite byte order */
	bool is_empty;
	bool is_unfinished;	   /* its recorder never wrote the header */
	struct file_header header; /* all zero in the pipe form */
	s64 modified;		   /* the file's time, in seconds */
	u32 owner;
	u64 size; /* of its records, or 0 if that is not known */

	struct evlist evlist;
	struct features features;
	unsigned int nr_unconverted;
	struct tracepoints *tracepoints; /* or NULL */

	/* If it is set, it is called before a record changes the events or the features. */
	void (*before_change)(void *context);
	void *context;

	struct reader_state *state;
};

/* The path and the log must outlive the reader. Call reader__exit() whether or not this fails. */
struct error *reader__open(struct reader *reader, const char *path, struct log *log) __must_check;
void reader__exit(struct reader *reader);

/* The path, or "standard input". */
const char *reader__name(const struct reader *reader);

/*
 * The next record, valid until the next call unless its chunk is held; NULL at the end. Damage ends the
 * records early, after every whole one: reader__verdict() then tells.
 */
const struct record *reader__next(struct reader *reader);

/* What is wrong with the part read so far, or NULL. It is told once. */
struct error *reader__verdict(struct reader *reader) __must_check;

/* How many bytes of `size` have been read. */
u64 reader__progress(const struct reader *reader);
