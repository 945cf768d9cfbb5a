/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How many of the recorded threads are running, by their context switches. A sample's *latency* is its
 * period over that number: its share of the time that passed.
 */
#pragma once

#include "lib/intmap.h"
#include "util/data/sample.h"

/* Starts zeroed. */
struct parallelism {
	struct intmap states; /* by tid */
	u32 nr_running;
	u64 remainder;	  /* of the last division, which goes to the next */
	bool is_of_tasks; /* the switches are those of a program, and not of whole CPUs */
	u64 nr_samples, nr_serial_samples;
};

void parallelism__exit(struct parallelism *parallelism);

/* Takes any record, in time order. */
void parallelism__follow(struct parallelism *parallelism, const struct record *rec, const struct sample *id);

void parallelism__count_sample(struct parallelism *parallelism, const struct sample *sample);

/* At the sample that was counted last. */
static inline u32 parallelism__level(const struct parallelism *parallelism)
{
	return max(parallelism->nr_running, 1);
}

/* Of that sample, in a unit of its own: only ratios of latencies mean anything. */
u64 parallelism__latency(struct parallelism *parallelism, u64 period);

/* Whether a program ran in parallel so often that its latencies say more than its overheads. */
bool parallelism__matters(const struct parallelism *parallelism);
