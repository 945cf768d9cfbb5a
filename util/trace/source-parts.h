/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of a trace_source share. */
#pragma once

#include "util/trace/source.h"

/* ---- source.c ---- */

/* Adds an event that serves the tracer, and gets no lines of its own. */
struct error *trace_source__add_helper(struct trace_source *source, struct evlist *evlist, const char *text)
	__must_check;

/* Adds the events `enter` and `exit`. */
struct error *trace_source__add_tracepoints(struct trace_source *source, struct evlist *evlist) __must_check;

/* Whether signals, stops and ends will get lines. */
bool trace_source__wants_signals(const struct trace_source *source);

/* Tells the tracer how this trace is made. `clock` is that of its times. */
struct error *trace_source__deliver_settings(struct trace_source *source, clockid_t clock,
					     struct record_sink *sink) __must_check;

/* Whether descriptors will be named. */
bool trace_source__follows_descriptors(const struct trace_source *source);

/* ---- source-bpf.c ---- */

/* Loads the program. The error says why it cannot be used. */
struct error *trace_source__load_bpf(struct trace_source *source, const struct capture_config *config,
				     const char *tracefs) __must_check;

/* Adds the events that the program needs. */
struct error *trace_source__configure_bpf(struct trace_source *source, struct capture_config *config)
	__must_check;

/* Once those are open, tells the program where to write and whom to trace. It reports no calls yet. */
struct error *trace_source__connect_bpf(struct trace_source *source, struct capture *capture) __must_check;

/* Starts the reports, unless they have been started. */
struct error *trace_source__report_calls(struct trace_source *source) __must_check;

/* ---- source-plain.c ---- */

/* Adds the tracepoints that do without the program, and says what the trace will lack, and `why`. */
struct error *trace_source__configure_plain(struct trace_source *source, struct evlist *evlist,
					    const char *tracefs, const struct error *why) __must_check;

/* ---- source-attach.c ---- */

/*
 * A thread that is born while the events are being opened inherits only those that its parent has by then.
 * This opens them on such threads too. Some thread may then have an event twice, which sets has_duplicates.
 */
void trace_source__catch_late_threads(struct trace_source *source, struct capture *capture);

/* Delivers the entry of each call that one of the target's threads is blocked in. */
struct error *trace_source__deliver_blocked(struct trace_source *source, struct capture *capture)
	__must_check;
