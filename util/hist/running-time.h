/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How much running time a sample of a hardware counter stands for.
 *
 * A clock event takes a sample after a fixed running time. A counter that is sampled at a frequency does not:
 * the kernel keeps adjusting its period, and for a task that wakes often it takes several times as many
 * samples as were asked for. So the time is worked out from the task's context switches, or from the waits of
 * --off-cpu: a sample stands for the time that its thread has run since its previous sample.
 *
 * Where that is not known, the time is estimated from the sample's period and the rate at which the counter
 * has been seen to count. running_time__warn() tells the user how much was estimated.
 */
#pragma once

#include "lib/arena.h"
#include "lib/intmap.h"
#include "util/session/session.h"

/* Set the first member, and leave the rest zero. */
struct running_time {
	bool knows_switches; /* it will be told of every switch or wait, and of every sample */

	struct intmap threads; /* by tid */
	struct arena arena;
	double timed_nsec, timed_events; /* their ratio is the counter's rate */
	u64 total_nsec, estimated_nsec;
};

struct sample_time {
	u64 running;  /* the nanoseconds that the sample stands for */
	u64 unbroken; /* the last part of those, in which the thread was not seen to leave its CPU */
};

/* A counter that is sampled at a frequency, whose samples need this module. */
bool evsel__is_timed_counter(const struct evsel *evsel);

/* A clock, or such a counter. */
bool evsel__tells_running_time(const struct evsel *evsel);

/* The running time that was asked for between two samples of an event; 0 if it is not sampled by time. */
u64 evsel__sampling_interval(const struct evsel *evsel);

/* These three take their input in time order. The first takes any record, and the second a wait's sample. */
void running_time__note_record(struct running_time *time, const struct record *rec, const struct sample *id);
void running_time__note_wait(struct running_time *time, const struct sample *wait);
struct sample_time running_time__of_sample(struct running_time *time, const struct sample *sample);

void running_time__warn(const struct running_time *time, struct log *log);
void running_time__exit(struct running_time *time);
