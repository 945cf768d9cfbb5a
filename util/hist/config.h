/* SPDX-License-Identifier: GPL-2.0 */
/* How samples are sorted into entries. */
#pragma once

#include "lib/config.h"
#include "util/data/data-source.h"
#include "util/event/cpu-map.h"
#include "util/hist/call-graph.h"
#include "util/session/filter.h"
#include "util/session/own-code.h"
#include "util/session/toggle.h"

struct branch_stats;

struct hist_config {
	const char *sort, *fields; /* -s and -F; NULL for the defaults */
	const char *default_keys;  /* of samples; NULL to go by the events */
	const struct setting
		*keys_setting; /* if set, those came from it, and are dropped where they do not fit */
	bool show_nr_samples, show_period, show_cpu_modes;
	bool hierarchy;
	bool borrows_stacks; /* from events that have them, for those that have none */
	u32 nr_picks;	     /* how many single samples to keep of each entry */
	u64 pick_context;    /* how many nanoseconds to show on either side of one; 0 for the default */
	bool wall;
	bool critical_path, shows_wakers; /* each is a kind of wall-clock profile */
	enum tristate merge_hybrid;	  /* count an event of several kinds of core as one */
	bool shows_one_event;		  /* the output has room for no other, so that is the default */
	bool may_show_latency; /* the command runs the profile's own tool, which follows context switches */
	bool leads_with_latency;
	enum tristate branches;	 /* count the samples' last branches; on by default, where there are any */
	bool branch_history;	 /* put each sample's last branches into its stack */
	bool wants_branch_stats; /* keep them where there are branch records, even if no column needs them */
	bool of_memory;		 /* weigh samples by their latency, and sort by their access to memory */
	bool shows_physical, shows_page_size; /* among the default keys for that */
	enum access_kind only_access;	      /* of the samples to take, unless it is ACCESS_OTHER */

	/* For the key ipc_lbr, which needs a disassembler; or NULL. */
	bool (*print_ipc)(struct object *object, const struct symbol *symbol,
			  const struct branch_stats *stats, struct outbuf *out);

	enum tristate children; /* on by default, where there are stacks */
	enum tristate inlines;	/* on by default */
	/* For a comparison: a function's copies are one, and so is an object's nameless code. */
	bool goes_by_name;
	bool wants_lines; /* look up source lines, even if no column needs them */
	struct call_graph_config call_graph;
	struct own_code own_code; /* if set, other code counts for the nearest line of this that called it */

	struct toggle_config toggle;
	struct filter filter;
	const char *symbol_filter;  /* a part of the names to show */
	struct cpu_map parallelism; /* the numbers of running threads to show the samples at; empty for all */
	bool has_socket;
	u32 socket; /* the only one to show the samples of */
	bool hide_unresolved;
	bool relative; /* percentages are of what the filters leave */

	const char *parent, *ignore_callees; /* regular expressions */
	bool exclude_other;

	u32 group_sort_index; /* the member of a group that decides the order */
	u64 time_quantum;     /* in nanoseconds */
	bool nanoseconds, full_source_path, raw_trace;
	bool verbose; /* whole paths of objects, and addresses of symbols */
};

/* For OPT_CALLBACK() on `relative`, `time_quantum`, `parallelism` and `socket`. */
option_parser option__percentage, option__time_quantum, option__parallelism, option__socket;

#define HIST_CONFIG_DEFAULTS                                                                        \
	{                                                                                           \
		.call_graph.threshold = DEFAULT_CALL_THRESHOLD, .time_quantum = 100 * NSEC_PER_MSEC \
	}
