/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where an export goes. A regular file gets its name only when it is whole, and a link to one stays a link.
 * A device or a pipe is written as it is, and "-" is standard output.
 */
#pragma once

#include "lib/draft.h"
#include "lib/outbuf.h"

struct output_config {
	const char *path;
	const char *input; /* a recording that must not be replaced; or NULL */
	bool replaces;	   /* an existing file */
	bool is_shared;	   /* the umask says who may read it; otherwise only its owner may */
};

/* A zeroed one may be passed to output_file__exit(). */
struct output_file {
	struct outbuf *out;
	const char *path; /* NULL for standard output */
	struct outbuf buffer;
	struct draft draft;
	bool is_special;
};

struct error *output_file__open(struct output_file *file, const struct output_config *config,
				struct outbuf *standard_output) __must_check;
struct error *output_file__commit(struct output_file *file) __must_check;

/* Without a commit, an earlier file stays as it was. */
void output_file__exit(struct output_file *file);
