/* SPDX-License-Identifier: GPL-2.0 */
/*
 * System calls through ptrace, for a user who may not use tracepoints, and for fault injection.
 *
 * This is a second source of the records that the tracer takes. It opens no perf event, so it makes all of
 * them itself: the samples of calls and signals (call-reader.h), and the records of forks, names, mappings
 * and exits. A ptracer takes the place of a capture, with the same steps.
 *
 * One thread of ours is the kernel's tracer (tracees.h). It waits for each stop, appends records to a
 * buffer, and lets the task go on. The main thread passes the buffer on, and takes our own signals. When the
 * tracing thread ends, however that comes about, the kernel lets all tasks go as they were.
 */
#pragma once

#include <linux/filter.h>

#include "lib/parallel.h"
#include "util/trace/live.h"
#include "util/trace/ptrace/injection.h"
#include "util/trace/source.h"

struct ptrace_config {
	enum tristate is_wanted;
	bool uses_seccomp;
	struct injections injections;
};

typedef VEC(struct sock_filter) filter_program;

struct ptracer {
	struct capture capture; /* without rings */
	struct ptrace_config *config;
	struct trace_source *source;
	struct evsel *entry, *exit;
	filter_program filter;
	struct outbuf delivering;

	struct job job;
	_Atomic pid_t tid; /* of the tracing thread */
	int done_fd;	   /* readable once that has finished */
	atomic_bool should_finish, has_finished;
	atomic_bool holds_command; /* so only the tracing thread may wait for it */
	atomic_bool command_is_stopped;

	pthread_mutex_t lock; /* of the rest */
	pthread_cond_t changed;
	struct outbuf records;
	bool has_attached, has_command_status;
	struct error *failure;
	int command_status;
};

/* Whether ptrace is to be used. It says so if the user did not ask for it, and fails if it cannot serve. */
struct error *ptrace_config__decide(const struct ptrace_config *config, const struct capture_config *capture,
				    const struct selection *selection, struct log *log, bool *is_used)
	__must_check;

/* In place of capture__open(). The ptracer starts zeroed, and needs ptracer__exit() even if this fails. */
struct error *ptracer__open(struct ptracer *ptracer, struct ptrace_config *config,
			    struct capture_config *capture, struct trace_source *source) __must_check;

/* For tracer__follow(), with the ptracer's capture. */
extern const struct live_steps ptracer_steps;

/* It includes capture__exit(). */
void ptracer__exit(struct ptracer *ptracer);
