/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a capture into a recording. */
#pragma once

#include "util/record/capture.h"

struct recorder_config {
	struct capture_config capture;
	const char *output; /* "-" for standard output */
	bool no_build_ids, no_cache, all_build_ids;
	const string_vec *command_line; /* for the header */
};

struct recorder_result {
	bool has_recording; /* even after an error, if it came once the run had started */
	u64 nr_bytes, nr_samples, nr_wakeups;
	u64 nr_lost; /* records of any kind that found their ring full */
	size_t ring_size;
	int exit_status, fatal_signal; /* the command's */
};

struct error *recorder__run(struct recorder_config *config, struct log *log, struct recorder_result *result)
	__must_check;
