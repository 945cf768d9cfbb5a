/* SPDX-License-Identifier: GPL-2.0 */
/* What was written with one event, in modifiers and terms, that its attr cannot hold by itself. */
#pragma once

#include "lib/options.h"
#include "util/event/call-graph.h"

struct event_request {
	char *tracepoint; /* "system/name", or NULL */
	char *filter;	  /* or NULL */
	char *cgroup;	  /* to which it is confined, or NULL */

	/* These take the place of the command's options; zero leaves the choice to those. */
	u64 period, frequency;
	struct call_graph call_graph;
	enum tristate time, inherit;

	bool has_levels;   /* :u, :k or :h, which no fall-back may change */
	bool has_name;	   /* /name=x/ */
	bool most_precise; /* :P */
	bool reads_group;  /* :S */
	bool on_all_cpus;  /* is opened on its own CPUs, whichever the target names */
};
