/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a capture into a recording. Records go from the rings past the recorder, which follows the processes
 * and objects that they name (processes.h); through the rewriter, if any event needs that; through the
 * history, for --switch-output and --overwrite; and to the output. With a rewriter or --aio, all that follows
 * the recorder runs on another thread, behind a backlog.
 */
#pragma once

#include "util/record/aux.h"
#include "util/record/capture.h"
#include "util/record/listener.h"
#include "util/record/output.h"
#include "util/record/rotation.h"

struct build_id_cache;

struct recorder_config {
	struct capture_config capture;
	struct output_config output;
	struct rotation_config rotation;
	struct evlist triggers; /* of a switch */
	struct aux_config aux;
	const char *control; /* or NULL */
	const char *handoff; /* the command for each finished file; or NULL */
	u64 window; /* of a flight recorder that keeps its records in our memory, in nanoseconds; or 0 */
	const struct build_id_cache *cache;
	u64 cache_limit; /* 0 for none */
	bool no_build_ids, no_cache, all_build_ids;
	u32 nr_aio_blocks;		/* 0 without --aio */
	const string_vec *command_line; /* for the header */
	struct run_listener *listener;
};

struct recorder_result {
	bool has_recording; /* even after an error, if it came once the run had started */
	bool hit_max_size;
	struct output_totals totals; /* nr_lost: samples, by the best account */
	u64 nr_lost_side_band;
	u64 nr_wakeups;
	size_t ring_size;
	bool rings_overflowed;	       /* the kernel can lose samples in other ways too */
	bool rings_were_limited;       /* by what the user may lock */
	size_t nr_survivors;	       /* processes that the command has left running */
	int stop_signal;	       /* that perf itself got, or 0 */
	int exit_status, fatal_signal; /* the command's */
};

struct error *recorder__run(struct recorder_config *config, struct log *log, struct recorder_result *result)
	__must_check;
