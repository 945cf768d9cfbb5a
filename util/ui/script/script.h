/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf script: prints a session's samples one by one, in upstream's layout, which other programs parse.
 *
 * Each event has a set of *fields* (fields.h), and each field is a row with a printer. Lines are formatted on
 * the session's workers, each with its own cache of the text of frames (frame-text.h). A few options make a
 * line depend on those before it, and those run on one thread.
 */
#pragma once

#include "util/session/filter.h"
#include "util/session/session.h"
#include "util/session/toggle.h"
#include "util/ui/script/counts.h"
#include "util/ui/script/fields.h"

/* All zero is the default. */
struct script_config {
	struct field_choice fields;
	struct filter filter;
	struct toggle_config toggle;
	string_vec last_functions; /* a stack is printed as far as the first of these */
	string_vec graph_functions;
	u32 max_blocks;
	bool is_narrow, splits_events;
	bool only_checks_order;
	bool hide_stacks, no_inline, full_paths;
	bool nanoseconds, relative_times, delta_times;

	/* The other records to show among the samples. */
	bool show_tasks, show_mmaps, show_switches, show_lost, show_rounds, show_namespaces, show_cgroups,
		show_bpf, show_text_pokes;
};

/* For OPT_INCLUDE(). */
extern const struct option script_options[];

void script_config__exit(struct script_config *config);

/* Gets what would be printed, in place of the printer. */
struct script_consumer {
	/* Its `sample`, `record` and `end` are called, and `may_lag` and `wants_stacks` count. */
	struct tool tool;
	struct count_sink counts;
};

/* Where users' own code (util/scripting) joins a run. Any member may be NULL. */
struct script_hooks {
	struct sample_filter *first_filter; /* sees every sample, and has to drop those of session__drops() */
	struct sample_filter *last_filter;
	struct error *failure; /* a filter sets it to end the run */
	struct script_consumer *consumer;
	struct run_watcher *watcher;
};

/* `hooks` may be NULL. */
struct error *script__run(const struct script_config *config, struct script_hooks *hooks,
			  struct session *session, struct outbuf *out) __must_check;
