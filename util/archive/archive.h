/* SPDX-License-Identifier: GPL-2.0 */
/* Carries the objects of a recording from one machine's build-id cache to another's, through tar. */
#pragma once

#include "util/session/session.h"

#define ARCHIVE_SUFFIX ".tar.bz2"

/* An archive that has the recording too holds that of the objects under this name. */
#define ARCHIVE_INNER_NAME "perf.symbols.tar.bz2"

struct archive_config {
	bool with_recording;
	const char *excluded; /* a file whose lines start with the build ids to leave out, or NULL */
};

struct archive_result {
	char *path; /* of the archive */
	size_t nr_objects;
	string_vec recordings; /* those that were unpacked */
};

void archive_result__exit(struct archive_result *result);

/* Reads the whole recording, and writes an archive: beside it, or with it in the current directory. */
struct error *archive__pack(const struct archive_config *config, struct session *session,
			    struct archive_result *result) __must_check;

/* Fills the cache, and puts a recording in the current directory. With no path, finds the archive there. */
struct error *archive__unpack(const char *path, struct log *log, struct archive_result *result) __must_check;
