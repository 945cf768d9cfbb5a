/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's tracepoints, decoded from whichever layout the recording's kernel gave them. */
#pragma once

#include "util/data/tracepoint.h"

enum sched_event_kind {
	SCHED_EVENT_NONE,
	SCHED_EVENT_SWITCH,
	SCHED_EVENT_WAKING, /* in the waker, as a wakeup starts */
	SCHED_EVENT_WAKEUP, /* as it ends, perhaps on the other CPU */
	SCHED_EVENT_WAKEUP_NEW,
	SCHED_EVENT_FORK,
	SCHED_EVENT_MIGRATION,
	SCHED_EVENT_RUNTIME,
	NR_SCHED_EVENT_KINDS,
};

/* A task as a tracepoint names it. The name is not escaped, and need not end in a NUL. */
struct sched_task_ref {
	s32 tid;
	s32 prio;
	struct sample_bytes comm;
};

/* Only the members that its kind has are set, and `runtime`. */
struct sched_event {
	enum sched_event_kind kind;
	s32 current;	   /* the tid that was on the CPU */
	bool in_interrupt; /* if so, that task only happened to be there */

	struct sched_task_ref task; /* switched in, woken, forked, moved or charged */
	struct sched_task_ref prev; /* switched out */
	char prev_state;	    /* as ps prints it: R, S, D, I, Z... */
	s32 from_cpu, to_cpu;
	u64 runtime;
};

struct sched_format;

/* A zeroed decoder knows no event. */
struct sched_decoder {
	VEC(struct sched_format) formats; /* by evsel->index */
	bool has[NR_SCHED_EVENT_KINDS];
};

/* Takes the events that have been added to the list since the last call. */
void sched_decoder__learn(struct sched_decoder *decoder, const struct evlist *evlist);
void sched_decoder__exit(struct sched_decoder *decoder);

/* False for a sample that says nothing new about scheduling, or that is too short for its fields. */
bool sched_decoder__decode(const struct sched_decoder *decoder, const struct sample *sample,
			   struct sched_event *event);
