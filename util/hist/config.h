/* SPDX-License-Identifier: GPL-2.0 */
/* How samples are sorted into entries. */
#pragma once

#include "util/hist/call-graph.h"
#include "util/session/filter.h"
#include "util/session/toggle.h"

struct hist_config {
	const char *sort, *fields; /* -s and -F; NULL for the defaults */
	bool show_nr_samples, show_period, show_cpu_modes;
	bool hierarchy;
	bool wall, merge_hybrid;
	enum tristate branches; /* count the samples' last branches; on by default, where there are any */
	enum tristate children; /* on by default, where there are stacks */
	enum tristate inlines;	/* on by default */
	struct call_graph_config call_graph;

	struct toggle_config toggle;
	struct filter filter;
	const char *symbol_filter; /* a part of the names to show */
	bool hide_unresolved;
	bool relative; /* percentages are of what the filters leave */

	const char *parent; /* a regular expression */
	bool exclude_other;

	u32 group_sort_index; /* the member of a group that decides the order */
	u64 time_quantum;     /* in nanoseconds */
	bool nanoseconds, full_source_path, raw_trace;
	bool verbose; /* whole paths of objects, and addresses of symbols */
};

#define HIST_CONFIG_DEFAULTS                                                                        \
	{                                                                                           \
		.call_graph.threshold = DEFAULT_CALL_THRESHOLD, .time_quantum = 100 * NSEC_PER_MSEC \
	}
