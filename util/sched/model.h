/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scheduler's model, on which every `perf sched` command is built.
 *
 * The kernel's tracepoints report moments: a context switch, a wakeup, a migration. The model turns them into
 * the life of each task, which is a series of *intervals* without gaps. In each interval the task is in one
 * *phase*: running, waiting for a CPU, or sleeping. Its *absence* is all the time between two runs, and its
 * *delay* is the part of that in which it was runnable. To *charge* a task is to add to its CPU time.
 *
 * events.h decodes the tracepoints, task.h keeps the tasks, and transitions.c is the state machine. A
 * *consumer*, such as latency, timehist, map or the planner of a replay, has hooks that hear of what happens,
 * in time order and on one thread:
 *
 *	struct sched_model model __cleanup(sched_model__exit) = {};
 *
 *	TRY(sched_model__init(&model, session));
 *	TRY(sched_model__run(&model, &consumer));
 *
 * Time never runs backwards here. Missing events never lengthen an interval unnoticed: what they leave open
 * is SCHED_UNKNOWN, or is marked as guessed. Tasks and their names live as long as the model. The session
 * reads ahead on another thread, so the hooks obey the rules for a tool that may lag (util/session/tool.h).
 */
#pragma once

#include "util/sched/task.h"
#include "util/session/session.h"
#include "util/session/time-ranges.h"

/* A task's intervals follow each other without a gap. Each is delivered when it ends. */
struct sched_interval {
	const struct sched_task *task; /* idle tasks have them too */
	enum sched_phase phase;	       /* any but SCHED_DEAD */
	u64 start, end;
	s32 cpu;
	char state;		/* of a sleep: S, D, I... */
	enum sched_cause cause; /* what began a wait, or ended a sleep or an unknown interval */
	bool is_guessed;	/* events are missing, so the task may have done other things in it */
	bool is_cut;		/* by the end of the recording */
};

/* Where and when an event happened. */
struct sched_moment {
	u64 time;
	s32 cpu;
	const struct sched_task *current;
	u32 stack; /* in session->frames; EMPTY_STACK unless the consumer wants stacks */
};

/* at.current leaves the CPU. It comes after the intervals that it ends. */
struct sched_switch {
	struct sched_moment at;
	char state;
	s32 prio;
	u64 run_start;		      /* at.time, if the run began before the CPU's first switch */
	struct sched_absence absence; /* before that run */
	const struct sched_task *next;
	struct sample_bytes next_comm; /* as the kernel gave it */
};

/* It comes before the interval that it ends. The task may be awake already: see its phase. */
struct sched_wakeup {
	struct sched_moment at;
	const struct sched_task *task;
	const struct sched_task *waker; /* at.current, or a packet's sender; NULL for a timer or a device */
	bool in_softirq;
};

struct sched_migration {
	struct sched_moment at;
	const struct sched_task *task;
	s32 from_cpu, to_cpu;
};

/* Embed this in a consumer's own state. Any hook may be NULL. */
struct sched_consumer {
	void (*interval)(struct sched_consumer *consumer, const struct sched_interval *interval);
	void (*context_switch)(struct sched_consumer *consumer, const struct sched_switch *change);
	void (*wakeup)(struct sched_consumer *consumer, const struct sched_wakeup *wakeup);
	void (*migration)(struct sched_consumer *consumer, const struct sched_migration *migration);
	void (*fork)(struct sched_consumer *consumer, const struct sched_moment *at,
		     const struct sched_task *child);
	void (*call)(struct sched_consumer *consumer, const struct sched_moment *at,
		     const struct sched_call *call);

	/* CPU time as the kernel accounts it or, where the recording lacks that, the length of a run. */
	void (*charge)(struct sched_consumer *consumer, const struct sched_task *task, u64 time, u64 nsec);

	bool wants_stacks;
	struct outbuf *out; /* if it prints as it goes: once that fails, the run ends */
};

struct sched_cpu {
	struct sched_task *current; /* NULL if unknown */
	struct sched_task *idle;
	u64 last_event, last_switch; /* 0 before the first */
	u64 nr_missed_switches;	     /* since last_switch: times that it turned out to run another task */
	u64 first_miss;		     /* the time of the first of those */
	struct sched_packet packet;
};

struct sched_model {
	struct tool tool;
	struct session *session;
	struct sched_consumer *consumer;
	struct sched_decoder decoder;
	struct sched_tasks tasks;
	VEC(struct sched_cpu) cpus;
	u64 first_time, now; /* of the first event, and of the latest */
	u64 last_loss;
	u64 nr_switches;
	u64 nr_missed_switches; /* of all CPUs, up to their last switches */
};

/* Fails if the recording has no context switch event. The session must not filter by time or CPU. */
struct error *sched_model__init(struct sched_model *model, struct session *session) __must_check;
void sched_model__exit(struct sched_model *model);

/* Runs the session. The caller concludes it. */
struct error *sched_model__run(struct sched_model *model, struct sched_consumer *consumer) __must_check;

/*
 * For a tool that has other uses for the session too: it starts the model, passes each of its samples
 * and records on to the hooks of the tool that this returns, and finishes the model.
 */
struct tool *sched_model__start(struct sched_model *model, struct sched_consumer *consumer);
void sched_model__finish(struct sched_model *model);

/* How many CPUs the recorded machine had, as far as is known so far. */
u32 sched_model__nr_cpus(const struct sched_model *model);

/* Parses --time. NULL stands for all time. */
struct error *sched_model__parse_window(const struct sched_model *model, const char *text,
					struct time_range *window) __must_check;
