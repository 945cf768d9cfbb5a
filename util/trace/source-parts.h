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
