/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf ftrace: the kernel's function tracers.
 *
 * They are driven through the files of tracefs, in an *instance*: a folder with a buffer and settings of its
 * own. A few settings exist only once, at the top, and so does the graph tracer before Linux 6.11. A janitor
 * puts those back, and removes the instance, however perf ends.
 */
#pragma once

#include "util/probe/janitor.h"
#include "util/record/target.h"
#include "util/spans/spans.h"

struct ftrace_config {
	const char *tracefs; /* as for tracefs__find() */
	struct target target;
	char *const *command;
	bool is_graph, follows_children;
	string_vec traced, untraced, roots, pruned; /* globs of functions: -T, -N, -G and -g */
	string_vec options;			    /* of either tracer: "depth=3", "noirqs" */
	u64 buffer_size;
	u32 delay_ms;
};

void ftrace_config__exit(struct ftrace_config *config);

/* Takes a trace's text, in whole lines without their newlines. */
struct ftrace_reader {
	void (*handle)(struct ftrace_reader *reader, char *line);
	struct outbuf *out; /* is flushed after each batch of lines; or NULL */
	bool wants_calls;   /* as graph_line__parse() reads them, and no header */
};

/* Traces until the command or the target ends, or a signal comes. */
struct error *ftrace__run(struct ftrace_config *config, struct ftrace_reader *reader, struct log *log,
			  int *exit_status) __must_check;

/* The end of a call in the graph tracer's text. It changes the line, and the name points into it. */
bool graph_line__parse(char *line, const char **function, u64 *nsec);

/* ftrace-views.c */
struct error *ftrace__trace(struct ftrace_config *config, struct log *log, struct outbuf *out,
			    int *exit_status) __must_check;
struct error *ftrace__list_functions(const char *tracefs, const char *filter, struct outbuf *out)
	__must_check;
struct error *ftrace__profile(struct ftrace_config *config, const char *sort_key, struct log *log,
			      struct outbuf *out, int *exit_status) __must_check;

/*
 * Of the one traced function or, with `events`, from each of the first to the next of the second in its
 * thread.
 */
struct error *ftrace__latency(struct ftrace_config *config, const char *events,
			      struct span_histogram *histogram, struct log *log, struct outbuf *out,
			      int *exit_status) __must_check;
