/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps counts in a recording, for perf stat record. */
#pragma once

#include "util/data/stat-records.h"
#include "util/data/writer.h"
#include "util/event/sink.h"
#include "util/stat/counting.h"

/* Set the first group of fields, and leave the rest zero. */
struct counting_file {
	const char *path; /* "-" for standard output */
	const string_vec *command_line;
	struct stat_settings settings;

	struct record_sink sink;
	struct writer writer;
	struct features features;
};

/* Describes the run, whose events are open. An earlier file stays until there are counts to replace it. */
struct error *counting_file__begin(struct counting_file *file, struct counting *counting) __must_check;

/* Adds the latest counts, and finishes the file if they are the last. */
struct error *counting_file__add_round(struct counting_file *file, const struct counting *counting)
	__must_check;

void counting_file__exit(struct counting_file *file);
