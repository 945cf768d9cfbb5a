/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a selection into the events of a capture. Live tracing and 'perf trace record' both use it. */
#pragma once

#include "util/record/capture.h"
#include "util/trace/call.h"
#include "util/trace/ring-samples.h"
#include "util/trace/selection.h"

struct source_config {
	struct copy_options copies;
	bool no_bpf, no_inherit;
	bool is_live;
	bool only_summary;
	bool kernel_stacks; /* of system calls */
};

struct trace_source {
	struct capture_extension extension; /* for the capture's configuration */
	const struct source_config *config;
	const struct selection *selection;
	struct log *log;

	struct syscalls syscalls;
	struct loaded_bpf *bpf; /* or NULL */
	bool is_reporting;
	struct ring_samples ring_samples;
	struct evsel *enter, *exit; /* NULL if no calls are traced, or if BPF rings carry them */
	u16 enter_type, exit_type;  /* the tracepoints' ids, for the BPF program */
	int cgroup_fd;		    /* of the target, if BPF can test for it; or -1 */
	u32_vec helpers;	    /* indices of events */
	struct evsel *notes;
	struct evsel *reports;	       /* where events carry what BPF sends, those for its notes; or NULL */
	struct evsel *blocked;	       /* NULL unless the calls of running tasks are traced */
	bool has_gaps, has_duplicates; /* as the notes of those names say */
};

void trace_source__init(struct trace_source *source, const struct source_config *config,
			const struct selection *selection, struct log *log);

/* Warns of calls that the kernel has kept from the BPF program. */
void trace_source__exit(struct trace_source *source);
