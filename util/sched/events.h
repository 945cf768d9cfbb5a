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
	SCHED_EVENT_PACKET, /* is queued for this machine, as the loopback device does */
	SCHED_EVENT_CALL,
	SCHED_EVENT_RETURN,
	NR_SCHED_EVENT_KINDS,
};

/* A task as a tracepoint names it. The name is not escaped, and need not end in a NUL. */
struct sched_task_ref {
	s32 tid;
	s32 prio;
	struct sample_bytes comm;
};

/* The start of a system call, or its end. */
struct sched_call {
	u64 number;
	bool has_returned;
	u64 args[3];
	s64 result;
};

/* Only the members that its kind has are set, and `runtime`. */
struct sched_event {
	enum sched_event_kind kind;
	s32 current;	   /* the tid that was on the CPU */
	bool in_interrupt; /* if so, that task only happened to be there */
	bool in_softirq;   /* and in no other kind of interrupt */

	struct sched_task_ref task; /* switched in, woken, forked, moved or charged */
	struct sched_task_ref prev; /* switched out */
	char prev_state;	    /* as ps prints it: R, S, D, I, Z... */
	s32 from_cpu, to_cpu;
	u64 runtime;
	struct sched_call call;
};

/* The last packet that a task sent from one CPU. Its receiver is woken there, by a soft interrupt. */
struct sched_packet {
	s32 sender;
	u64 time;
};

void sched_packet__note(struct sched_packet *packet, const struct sched_event *event, u64 time);

/* The tid of the task that caused a wakeup; 0 for a timer or a device. `comm` is that of event->current. */
s32 sched_event__waker(const struct sched_event *event, const char *comm, const struct sched_packet *packet,
		       u64 time);

struct sched_format;

/* A zeroed decoder knows no event. */
struct sched_decoder {
	VEC(struct sched_format) formats; /* by evsel->index */
	bool has[NR_SCHED_EVENT_KINDS];
	bool keeps_copies; /* otherwise, of an event that was recorded twice, only the first is used */
};

/* Takes the events that have been added to the list since the last call. */
void sched_decoder__learn(struct sched_decoder *decoder, const struct evlist *evlist);
void sched_decoder__exit(struct sched_decoder *decoder);

/* False for a sample that says nothing new about scheduling, or that is too short for its fields. */
bool sched_decoder__decode(const struct sched_decoder *decoder, const struct sample *sample,
			   struct sched_event *event);
