/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tool over live events, with no file between.
 *
 *	... add events to run.config.evlist, and set the target and the command ...
 *	TRY(live_run__open(&run, &session_config, log));
 *	TRY(live_run__follow(&run, &tool));
 *	... print ...
 *	return session__conclude(run.session);
 */
#pragma once

#include "util/record/capture.h"
#include "util/session/session.h"

/* Starts zeroed. */
struct live_run {
	struct capture_config config;
	struct capture capture;
	struct session *session;
	u64 duration;

	struct tracepoints *formats;
	struct record_sink feeder;
	struct backlog backlog;
};

struct error *live_run__open(struct live_run *run, const struct session_config *config, struct log *log)
	__must_check;

/* Until the command or the target ends, or a signal comes. The tool's hooks run on another thread. */
struct error *live_run__follow(struct live_run *run, struct tool *tool) __must_check;

/* Waits for the command, and returns its exit status. */
int live_run__finish(struct live_run *run);
void live_run__exit(struct live_run *run);

/* The unwinder for a tool that unwinds only some samples, in the session's frames. */
struct error *live_run__new_unwinder(struct live_run *run, struct unwinder **unwinder) __must_check;

/* The stack of a sample with a dump: its kernel frames, and then its user frames. */
u32 live_run__unwind(struct live_run *run, struct unwinder *unwinder, const struct sample *sample,
		     const struct task_view *task);
