/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting, for perf stat.
 *
 * This folder opens events that only count, reads them, and does the arithmetic; util/ui/stat prints the
 * result. A counter is one event on one CPU for one thread. When there are more events than the processor has
 * counters, the kernel lets them take turns, so each count comes with the time for which it was enabled and
 * the time for which it ran, and is scaled up by their ratio. tally.h scales the counts and adds them up into
 * rows, aggregator.h decides which counters share a row, formula.h works out a row's metric, and
 * counting-file.h writes counts to a recording.
 *
 * This file runs the counting. The steps are:
 *
 *	counting__init()	signals are ours, and the control channel is open
 *	counting__open()	the command is forked and held; events are open
 *	counting__start()	the command runs; events are on
 *	counting__wait()	again and again, until `has_ended`; each leaves new counts
 *	counting__follow_up()
 *	counting__exit()
 *
 * The middle four may be repeated.
 */
#pragma once

#include "util/data/counts.h"
#include "util/event/metrics/metrics.h"
#include "util/record/control.h"
#include "util/record/listener.h"
#include "util/record/target.h"
#include "util/record/workload.h"

struct counting_config {
	struct evlist evlist;
	struct target target;
	char *const *command;	    /* may be empty */
	const char *before, *after; /* shell commands around each run, or NULL */
	const char *control;	    /* or NULL, like the next two */
	const char *each_cgroup;    /* names or patterns */
	const char *only_pmu;
	const struct metrics *metrics;		   /* whose events are to be counted too */
	int delay_ms;				   /* -1 to wait for a command */
	u32 interval_ms, nr_intervals, timeout_ms; /* each 0 for none */
	int detail;
	enum tristate inherit;
	bool no_events, all_user, all_kernel, syncs;
	struct metric_grouping grouping;
	bool by_thread;	      /* on all CPUs, follow each thread that there is now */
	bool stdout_is_taken; /* by data, so the command must not write there */
	bool stderr_is_taken; /* by CSV or JSON, which mere advice must not get into */
	struct run_listener *listener;
};

/* The target's options, and -e -d -n -i -D -I --timeout and a few more. */
extern const struct option counting_options[];

void counting_config__exit(struct counting_config *config);

/* Checks the options, and adds the default and the detailed events. */
struct error *counting_config__complete(struct counting_config *config, struct log *log) __must_check;

struct children_usage {
	u64 user_time, system_time;
	u64 nr_switches; /* voluntary ones */
};

struct counting {
	struct counting_config *config;
	struct log *log;
	struct signals signals;
	struct control control;

	/* Of the current run: */
	struct workload workload;
	struct event_scope scope;
	struct evlist presence; /* tells when tasks run on the CPUs that some events are limited to */
	struct count_set counts;
	u64 start_time;
	struct children_usage usage_before;
	u32 nr_intervals;
	bool has_ended;

	bool was_interrupted; /* by a signal or `stop`, so no further run is wanted */
};

/*
 * The config has been completed. The counting starts zeroed, and needs counting__exit() even if this fails.
 */
struct error *counting__init(struct counting *self, struct counting_config *config, struct log *log)
	__must_check;

/* An event that the machine lacks is no error: the counts say so. */
struct error *counting__open(struct counting *self) __must_check;
struct error *counting__start(struct counting *self) __must_check;

/* Sleeps until the next interval is over, or the run. In that case the command has ended too. */
struct error *counting__wait(struct counting *self) __must_check;

/* Runs the command that follows a run, if there is one. */
struct error *counting__follow_up(struct counting *self) __must_check;

void counting__exit(struct counting *self);
