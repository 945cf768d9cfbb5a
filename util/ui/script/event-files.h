/* SPDX-License-Identifier: GPL-2.0 */
/* --per-event-dump: each event's lines go to a file of its own, RECORDING.EVENT.dump. */
#pragma once

#include "lib/output-file.h"
#include "util/session/session.h"

struct event_file {
	struct output_file file;
	char *path;
	u64 nr_samples;
};

/* By event; NULL for one without a file. */
typedef VEC(struct event_file *) event_files;

/* Adds the file of the next event. Events of one name get numbers, and a dummy gets no file. */
struct error *event_files__add(event_files *files, const struct reader *reader, const struct evsel *evsel)
	__must_check;

/* Gives the files their names, and tells of them. */
struct error *event_files__commit(event_files *files, struct log *log) __must_check;
void event_files__exit(event_files *files);
