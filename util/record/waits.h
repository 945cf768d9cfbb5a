/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --off-cpu: pairs each thread's switches, in time order, into one sample for each wait, as util/data/marks.h
 * describes it. A wait gets its stack from the kernel's sample at the switch, or else from /proc.
 */
#pragma once

#include "util/data/sideband.h"

/* Set the first group of fields, and leave the rest zero. */
struct waits {
	struct evsel *evsel; /* lays out the samples, those that come and those that go */
	struct outbuf *out;
	bool counts_from_fork; /* a new thread waits until its first run */

	struct intmap threads; /* by tid */
	u64_vec exited;	       /* a bit for each tid */
};

/* A sample that util/record/proc-sampler.h has made. Its period is how long that took. */
static inline bool sample__is_from_proc(const struct sample *sample)
{
	return sample->cpumode == PERF_RECORD_MISC_USER;
}

void waits__note_sample(struct waits *waits, const struct sample *sample);
void waits__note_switch(struct waits *waits, const struct switch_record *change, const struct sample *id);

/* Must see the kernel's other records, which tell when threads begin and end. */
void waits__note_record(struct waits *waits, const struct record *rec, const struct sample *id);

/* Ends the open waits at `time`. If they `go_on`, the rest of each will be a sample of its own. */
void waits__cut(struct waits *waits, u64 time, bool go_on);

void waits__exit(struct waits *waits);
