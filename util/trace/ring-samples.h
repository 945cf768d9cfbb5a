/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Samples from BPF ring buffers.
 *
 * The BPF program's cheap way out of the kernel is a ring buffer that a few CPUs share. The traced task only
 * copies its report of a call there, and we make a tracepoint's sample around it. Unlike a perf event, such a
 * ring cannot carry stacks, or be paused. A zeroed struct has no rings, and delivers nothing.
 */
#pragma once

#include "lib/outbuf.h"
#include "util/bpf/rings.h"
#include "util/event/evlist.h"
#include "util/event/sink.h"
#include "util/trace/copies.h"

struct ring_progress {
	u64 latest_time;
	u32 nr_lost; /* that the sink was told of */
};

struct ring_samples {
	u32 nr_rings;
	size_t ring_size;
	struct bpf_map_size map_sizes[MAX_BPF_RINGS];

	struct loaded_bpf *bpf;
	struct bpf_rings rings;
	struct ring_progress progress[MAX_BPF_RINGS];
	struct evsel *events[NR_REPORT_EVENTS];
	bool is_held_up; /* the last drain stopped at a report that was still being written */

	/* During a drain: */
	struct record_sink *sink;
	struct outbuf samples;
	struct error *failure;
};

/* Chooses the number of rings and their size, which may be given as 0. Without this call none are used. */
void ring_samples__plan(struct ring_samples *self, size_t size, struct bpf_settings *settings);

/* The program has to be loaded with these sizes, whether or not it uses the rings. */
void ring_samples__size_maps(struct ring_samples *self, struct bpf_load_config *config);

/* Adds the events to a list whose other events are open, and maps the rings that stand for them. */
struct error *ring_samples__open(struct ring_samples *self, struct loaded_bpf *bpf, struct evlist *evlist)
	__must_check;
void ring_samples__exit(struct ring_samples *self);

/* Delivers samples for what has been written so far, and LOST records for the gaps. */
struct error *ring_samples__drain(struct ring_samples *self, struct record_sink *sink) __must_check;

/* Detaches the program, and delivers all that it has written or is still writing. */
struct error *ring_samples__finish(struct ring_samples *self, struct record_sink *sink) __must_check;
