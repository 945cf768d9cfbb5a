/* SPDX-License-Identifier: GPL-2.0 */
/* What perf stat's events have counted since the start, live or in a recording. A zeroed set is empty. */
#pragma once

#include "util/data/thread-map-read.h"
#include "util/event/evlist.h"

/* An event that takes turns with others on a counter runs for only part of the time that it is enabled. */
struct count {
	u64 value;
	u64 enabled, running; /* nanoseconds */
};

struct count_slot {
	s32 cpu;    /* or CPU_ANY */
	u32 thread; /* an index into the set's threads */
	struct count count;
};

struct event_counts {
	bool is_supported;
	bool is_snapshot; /* its values are present levels, which neither accumulate nor scale with time */
	VEC(struct count_slot) slots; /* new ones are appended, so a slot keeps its index */
	struct intmap indices;	      /* of the slots, plus 1 */
};

struct count_set {
	const struct evlist *evlist;
	VEC(struct event_counts) events; /* by the evsel's index */
	struct thread_list thread_list;
	u64 elapsed; /* nanoseconds, like the next two */
	u64 user_time, system_time;
	bool has_command_times;
};

/* How counts are added up. The numbers are those in recordings. */
enum aggregation {
	AGGREGATE_CPU,
	AGGREGATE_ALL,
	AGGREGATE_SOCKET,
	AGGREGATE_DIE,
	AGGREGATE_CLUSTER,
	AGGREGATE_CACHE,
	AGGREGATE_CORE,
	AGGREGATE_THREAD,
	AGGREGATE_NODE = 9,
	NR_AGGREGATIONS,
};

/* These two create the entry if it does not exist yet. */
struct event_counts *count_set__event(struct count_set *counts, const struct evsel *evsel);
struct count *event_counts__at(struct event_counts *event, s32 cpu, u32 thread);

void event_counts__exit(struct event_counts *event);
void count_set__exit(struct count_set *counts);

void count__add(struct count *sum, const struct count *count);

/* What was counted after `before`. Nothing in it is negative, and it runs no longer than it is enabled. */
struct count count__since(const struct count *now, const struct count *before);

/* The value, scaled up to the whole time that it was enabled. */
double count__estimate(const struct count *count);

/*
 * An event that follows a task on one CPU stays enabled while the task runs on the others, which is no
 * reason to scale it up. `presence` is of a software event that is bound likewise, and so runs whenever
 * the task is there. It should cover at least the same time.
 */
void count__discount_absence(struct count *count, const struct count *presence);

/*
 * The same correction without such a software event, for one event on several kinds of core: a task's time is
 * shared out among them by how long each ran.
 */
void count_set__share_time_among_cores(struct count_set *counts);
