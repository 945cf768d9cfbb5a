/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The cheap way out of the kernel for the BPF program's reports. A lane is a BPF ring buffer that a few CPUs
 * share. The traced task only copies its report there, and we make the sample around it. A lane cannot carry
 * stacks, or be paused. A zeroed set has no lanes, and delivers nothing.
 */
#pragma once

#include <poll.h>

#include "lib/outbuf.h"
#include "util/event/evlist.h"
#include "util/event/sink.h"
#include "util/trace/copier.h"

struct lane {
	u64 *tail;	 /* ours to move, as in a perf ring */
	const u64 *head; /* the data follows on the next page, twice over, so that nothing wraps around */
	u64 latest_time;
	u32 nr_lost; /* that the sink was told of */
};

struct lanes {
	u32 nr; /* as planned */
	VEC(struct lane) all;
	size_t size; /* of each */
	struct copier *copier;
	struct evsel *enter, *exit;
	int epoll_fd;
	struct outbuf batch;
	bool is_held_up; /* the last drain stopped at a report that was still being written */
};

/* Chooses their number and size, which the program is then loaded with. `size` may be 0. */
void lanes__plan(struct lanes *lanes, size_t size, struct bpf_settings *settings);

/* Adds the two tracepoints to a list whose other events are open, and maps the lanes that stand for them. */
struct error *lanes__open(struct lanes *lanes, struct copier *copier, struct evlist *evlist) __must_check;
void lanes__exit(struct lanes *lanes);

/* Readable once a lane holds enough to be worth draining. */
struct pollfd lanes__pollfd(const struct lanes *lanes);

/* Delivers samples for what has been written so far, and LOST records for the gaps. */
struct error *lanes__drain(struct lanes *lanes, struct record_sink *sink) __must_check;

/* Detaches the program, and delivers all that it has written or is still writing. */
struct error *lanes__finish(struct lanes *lanes, struct record_sink *sink) __must_check;
