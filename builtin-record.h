/* SPDX-License-Identifier: GPL-2.0 */
/* For the commands that have a `record` of their own, such as sched and trace. */
#pragma once

#include "builtin.h"

struct capture_extension;
struct memory_request;

/*
 * Runs `perf record`, as if the NULL-terminated `preset` (events, and options that the user's may override)
 * came before run->args. `name` is what the usage calls the command: "perf sched record". An extension adds
 * the events that depend on the options; it may be NULL.
 */
struct error *record__run_with(struct invocation *run, const char *name, const char *const *preset,
			       struct capture_extension *extension) __must_check;

/* With no preset. */
struct error *record__run_extended(struct invocation *run, const char *name,
				   struct capture_extension *extension) __must_check;

/* A word for record's command line, in two parts. It is left out if the second is NULL. */
struct record_choice {
	const char *option, *value;
};

/*
 * For a command that goes on to use the recording. run->args is only the user's command, and the choices end
 * with an empty one. If a signal ended that command, `*fatal_signal` is set, and the caller gives it to
 * signals__pass_on_death() when it is done. A measurement prints no summary, and fails unless it has seen
 * all of the command's work.
 */
struct error *record__run_chosen(struct invocation *run, const char *name,
				 const struct record_choice *choices, bool is_measurement, int *fatal_signal)
	__must_check;

/* Samples accesses to memory. `own_options` change a copy of the request, and come before record's. */
struct error *record__run_on_memory(struct invocation *run, const char *name,
				    const struct option *own_options, const struct memory_request *request)
	__must_check;

/* For a preset with tracepoints. Without the right to those, -h still works. */
struct error *record__run_tracepoints(struct invocation *run, const char *name, const char *const *preset)
	__must_check;
