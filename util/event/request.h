/* SPDX-License-Identifier: GPL-2.0 */
/* What was written with one event, in modifiers and terms, that its attr cannot hold by itself. */
#pragma once

#include "lib/options.h"
#include "util/event/call-graph.h"

struct event_request {
	char *tracepoint;    /* "system/name", or NULL */
	const char *tracefs; /* the root in which the tracepoint was found */
	char *filter;	     /* or NULL */
	char *cgroup;	     /* to which it is confined, or NULL */
	char *pmu;	     /* the PMU that it was found on, or NULL */
	char *sum_name;	     /* as it was written, if that named several like PMUs, whose counts add up */
	u32 position;	     /* among the events as they were written, before any was spread over PMUs */

	/* These override the command's options; zero leaves the choice to those. */
	u64 period, frequency;
	struct call_graph call_graph;
	enum tristate time, inherit, overwrite;
	char *branch_filter; /* as -j takes it, or NULL */

	bool has_levels;      /* :u, :k or :h, which no fall-back may change */
	bool has_name;	      /* /name=x/ */
	bool most_precise;    /* :P */
	bool reads_group;     /* :S */
	bool is_weak;	      /* :W, so its group may be broken up */
	bool is_unsplit;      /* :X, so its group is not split by PMU */
	bool is_of_core;      /* is counted by a processor's own counters */
	bool is_uncore;	      /* counts for whole CPUs, never for a task */
	bool is_per_package;  /* all the CPUs of a die show the same counter */
	bool is_snapshot;     /* reads as a present level, rather than as a running total */
	bool has_cpus;	      /* is limited to the evsel's `cpus`, even if none of them is left */
	bool on_all_cpus;     /* is opened on its own CPUs, whichever the target names */
	bool follows_command; /* watches only the command and its children, though the target is whole CPUs */
	bool sees_all_tasks;  /* watches whole CPUs, though the target is tasks */
	bool only_counts;     /* never takes samples itself, though those of its group may read it */
	bool replaces_cycles; /* is a clock, because the machine cannot sample cycles */
};
