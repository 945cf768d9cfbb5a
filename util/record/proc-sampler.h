/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stacks for the waits that the kernel gives none for: those that began before the recording, and all of an
 * ordinary user's. /proc tells where a blocked thread stands, and its stack can be read as a debugger would.
 * The result is a sample of the off-CPU event, with no register but the stack and instruction pointers.
 */
#pragma once

#include "lib/log.h"
#include "util/data/sideband.h"
#include "util/event/sink.h"
#include "util/event/thread-map.h"

/* A zeroed one takes no samples. */
struct proc_sampler {
	struct evsel *evsel;
	clockid_t clock;
	bool at_every_wait;
	struct intmap switched; /* the last switch of each thread that has had one lately, by tid */
	u8 *stack;
	struct outbuf record;
};

/* Call it once the event is open. If the kernel will not sample it, its layout is changed to hold a dump. */
struct error *proc_sampler__init(struct proc_sampler *sampler, struct evsel *off_cpu, struct log *log)
	__must_check;
void proc_sampler__exit(struct proc_sampler *sampler);

/* Must see every record that is not a sample. */
void proc_sampler__note(struct proc_sampler *sampler, const struct evlist *evlist, const struct record *rec);

/* How long to wait for records, at most, so that few waits are over by then. */
int proc_sampler__timeout_ms(const struct proc_sampler *sampler, int limit_ms);

/* These deliver a sample for each thread that is blocked: of those that have just left their CPU, or of the
 * map's. */
struct error *proc_sampler__sample_blocked(struct proc_sampler *sampler, struct record_sink *sink)
	__must_check;
struct error *proc_sampler__sample_all(struct proc_sampler *sampler, const struct thread_map *threads,
				       struct record_sink *sink) __must_check;
