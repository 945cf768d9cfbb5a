/* SPDX-License-Identifier: GPL-2.0 */
/* From the sampling options, and each event's own terms, to the attrs that the kernel gets. */
#pragma once

#include <time.h>

#include "util/record/target.h"

struct sampling_clock {
	bool is_set; /* otherwise times are the kernel's own perf clock */
	clockid_t id;
};

/* What is not described of all that ran before the start. */
struct synth_omissions {
	bool tasks, maps, cgroups;
};

/* A zeroed set has the defaults. */
struct sampling {
	u64 frequency, period;
	bool strict_frequency;
	struct call_graph call_graph;
	struct call_graph usual_call_graph; /* what the configuration has -g mean */
	struct sampling_clock clock;
	enum tristate inherit, time, with_period, mmap_build_ids, data_maps;
	bool with_cpu, with_address, with_raw, with_identifier;
	bool with_data_source, with_physical_address, with_data_page_size, with_code_page_size;
	bool with_weight, with_transaction, with_running_time;
	u64 branch_types;	  /* a branch_sample_type */
	u64 intr_regs, user_regs; /* masks */
	bool all_user, all_kernel, user_callchains, kernel_callchains;
	bool switch_events, no_bpf_events, namespaces, cgroups, thread_counts;
	bool no_samples, no_buffering, overwrite, per_thread;
	struct synth_omissions omits;
	u32 maps_timeout_ms; /* for each process that already runs; 0 for none */
	bool off_cpu;	     /* adds the event that util/record/waits.h turns into waits */
	bool with_wakeups;   /* adds those of util/record/wakeup-events.h */

	/* For the caller to set: it will enable the events late, or may turn them off for a while. */
	bool starts_disabled, may_pause;
};

/* -F -c -g --call-graph -i -k -T -P -d -R --sample-cpu --switch-events and a few more. */
extern const struct option sampling_options[];

/* The keys call-graph.record-mode and call-graph.dump-size alone, for a command that has its own -g. */
extern const struct option call_graph_settings[];

/* Parses a list such as "any_call,u" into a branch_sample_type. */
struct error *branch_types__parse(u64 *types, const char *text) __must_check;

/*
 * Gives an empty list the default event, sets up every attr, and makes one event report tasks and
 * mappings, adding a dummy event where none of the user's can. Events start disabled; those of a
 * command are enabled by its exec.
 */
struct error *sampling__configure(const struct sampling *sampling, const struct target *target,
				  struct evlist *evlist, struct log *log) __must_check;

/*
 * For configured events whose rings will have the default size, which it returns. If that holds too few stack
 * dumps, lowers their size and then their rate, as far as the user has not chosen those, and says so.
 */
size_t sampling__fit_to_rings(const struct sampling *sampling, struct evlist *evlist,
			      const struct event_scope *scope, struct log *log);

/* The event that --off-cpu has added, or NULL. */
struct evsel *evlist__off_cpu_event(const struct evlist *evlist);

/* The event that reports tasks and mappings. */
struct evsel *evlist__tracker(const struct evlist *evlist);

/* Chooses the defaults that `off_cpu` brings with it, once the options are parsed. */
void sampling__prepare_off_cpu(struct sampling *sampling);
