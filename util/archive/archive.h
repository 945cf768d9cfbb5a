/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf archive: takes what a recording needs to another machine.
 *
 * To name a recording's samples, perf needs the programs and libraries that they hit. archive__pack() puts
 * those objects into the build-id cache, and makes a tar file of their entries there. On the other machine,
 * archive__unpack() adds the entries to that machine's cache. The tar file has the layout of upstream's, and
 * can also hold the recording itself.
 */
#pragma once

#include "util/session/session.h"

#define ARCHIVE_SUFFIX ".tar.bz2"

/* In an archive that holds the recording too, the objects are in an inner archive with this name. */
#define ARCHIVE_INNER_NAME "perf.symbols.tar.bz2"

struct archive_config {
	const struct build_id_cache *cache;
	bool with_recording;
	const char *excluded; /* a file whose lines start with the build ids to leave out, or NULL */
};

struct archive_result {
	char *path; /* of the archive */
	size_t nr_objects;
	string_vec recordings; /* those that were unpacked */
};

void archive_result__exit(struct archive_result *result);

/*
 * Reads the whole recording. The archive is written beside it or, if it is to hold the recording, in the
 * current directory.
 */
struct error *archive__pack(const struct archive_config *config, struct session *session,
			    struct archive_result *result) __must_check;

/* Fills the cache, and puts a recording in the current directory. With no path, finds the archive there. */
struct error *archive__unpack(const struct build_id_cache *cache, const char *path, struct log *log,
			      struct archive_result *result) __must_check;
