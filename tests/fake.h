/* SPDX-License-Identifier: GPL-2.0 */
/* Builds recordings record by record, for tests that need exact contents. Any failure fails the test. */
#pragma once

#include "util/data/features.h"
#include "util/data/sideband.h"

#define FAKE_SAMPLE_FIELDS                                                                                \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | \
	 PERF_SAMPLE_PERIOD)

/* Starts zeroed. Each record gets the next microsecond after `time`, which a test may also set. */
struct fake {
	struct evlist evlist;
	struct features features;
	struct outbuf records;
	u64 time;
};

void fake__exit(struct fake *fake);

/* A software event with FAKE_SAMPLE_FIELDS and `more_fields`, whose one id is its index plus 1. */
struct evsel *fake__add_event(struct fake *fake, const char *name, u64 more_fields);

/* A user-mode sample of the first event, to change and pass to sample__put_record(), or to use as an id. */
struct sample fake__next_sample(struct fake *fake, s32 pid, s32 tid);

void fake__sample(struct fake *fake, s32 pid, s32 tid, u64 ip);
void fake__comm(struct fake *fake, s32 pid, s32 tid, const char *comm, bool exec);
void fake__fork(struct fake *fake, s32 pid, s32 tid, s32 parent_pid, s32 parent_tid);
void fake__exit_task(struct fake *fake, s32 pid, s32 tid);
void fake__mmap(struct fake *fake, s32 pid, u64 start, u64 len, u64 pgoff, const char *path);
void fake__end_round(struct fake *fake);

void fake__write(struct fake *fake, const char *path);
