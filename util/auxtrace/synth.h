/* SPDX-License-Identifier: GPL-2.0 */
/* Turns what a decoder finds into the samples that --itrace asks for, whatever the kind of trace. */
#pragma once

#include "util/auxtrace/auxtrace.h"

struct traced_task;

/* What all the rings of a recording share. */
struct synth_events {
	struct auxtrace_config config;
	struct evsel *branches, *instructions, *transactions,
		*raw[NR_SYNTH_CONFIGS]; /* NULL unless asked for */
	u32 branch_mask;		/* a branch becomes a sample if it has one of these flags */

	struct intmap cpus;  /* to the switches that a CPU's trace has yet to reach */
	struct intmap tasks; /* to struct traced_task */
	u64_vec callchain;
	VEC(struct perf_branch_entry) last_branches;

	u64 nr_skipped, nr_errors, nr_without_ring;
	char *first_missing;   /* the first object whose code was needed and not found */
	struct error *failure; /* the sink's; nothing is delivered after it */
};

struct synth_progress {
	u64 nr_instructions, nr_cycles;
};

/* The CPU, task and time that one ring's trace has reached. The decoder keeps the time up to date. */
struct synth_context {
	struct synth_events *events;
	s32 cpu, pid, tid;
	u64 time;
	struct traced_task *task; /* set by synth_context__find_task() */
	struct thread *thread;

	/* Cycles come only now and then. `timed` is the latest point at which both numbers are known. */
	struct synth_progress now, timed, at_last_branch, at_last_instruction;
};

/*
 * Adds the events that were asked for, modelled on the recorded event `traced`. `raw_configs` has a bit for
 * each that may occur.
 */
void synth_events__add(struct synth_events *events, const struct evsel *traced, u32 raw_configs);
void synth_events__exit(struct synth_events *events);

/* `to` is 0 where the trace ends, and `from` where it begins. */
void synth__branch(struct synth_context *context, u64 from, u64 to, struct traced traced);
void synth__instruction(struct synth_context *context, u64 ip, u64 period, struct traced traced);
void synth__transaction(struct synth_context *context, u64 ip, u32 flags);
void synth__raw(struct synth_context *context, enum synth_config config, u64 ip, u32 head, u64 payload);
void synth__error(struct synth_context *context, enum trace_error code, u64 ip);

static inline bool address__is_in_kernel(u64 address)
{
	return address >> 63;
}

/* tasks.c */

struct traced_task {
	u64_vec returns;   /* the return addresses of its open calls, the outermost first */
	bool left_by_call; /* the innermost leads out of what is traced */
	VEC(struct perf_branch_entry) branches; /* since its last sample, the oldest first */
};

/* Takes note of a context switch, or of a task's end. */
void synth_events__follow(struct synth_events *events, const struct record *rec, const struct sample *id);
void synth_events__forget_tasks(struct synth_events *events);

/* Finds the task that runs at the context's time. Call it again once the time or the machine has changed. */
void synth_context__find_task(struct synth_context *context);

void traced_task__branch(struct traced_task *task, u64 from, u64 to, const struct traced *traced,
			 u32 nr_last_branches);
