/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writes a recording, as a file or in the pipe form. A file is readable at every moment, finished or
 * not, and replaces an earlier one only when it is committed.
 */
#pragma once

#include "lib/output-file.h"
#include "util/data/features.h"

struct writer_config {
	const char *path; /* "-" for standard output */
	bool keep_old;	  /* an earlier file becomes PATH.old */
};

struct writer {
	const char *path;	 /* once its links are followed */
	struct output_file file; /* not used for standard output */
	bool is_pipe;
	bool is_open;
	int fd;
	struct file_header header;
	u64 data_size;
};

/* A zeroed writer may be passed to writer__exit(). */
struct error *writer__open(struct writer *writer, const struct writer_config *config) __must_check;

/* Writes the events, and the features known so far. It adds those that describe the events. */
struct error *writer__begin(struct writer *writer, const struct evlist *evlist, struct features *features)
	__must_check;

/* Gives the file its name. */
struct error *writer__commit(struct writer *writer) __must_check;

/* Replaces this file with the earlier one that the commit moved away. False if there is none. */
bool writer__withdraw(struct writer *writer);

/* Appends whole records. */
struct error *writer__write(struct writer *writer, const void *records, size_t size) __must_check;

/* Writes the final features and the header, and commits. A pipe has had its features already. */
struct error *writer__finish(struct writer *writer, const struct features *features) __must_check;

/* Removes a file that was never committed. */
void writer__exit(struct writer *writer);
