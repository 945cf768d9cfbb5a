/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that scheduler events speak of: who they are, and what each is doing. */
#pragma once

#include "util/machine/machine.h"
#include "util/sched/events.h"

#define TASK_COMM_SIZE 16

/* The kernel's priorities. Those below the first are real-time ones, and the second is nice 0. */
#define FIRST_FAIR_PRIO 100
#define DEFAULT_PRIO 120
#define LAST_PRIO 139

enum sched_phase {
	SCHED_UNKNOWN, /* not seen yet, or its events are missing */
	SCHED_RUNNING,
	SCHED_WAITING, /* runnable, without a CPU */
	SCHED_SLEEPING,
	SCHED_DEAD,
};

/* Why a task became runnable. */
enum sched_cause {
	SCHED_CAUSE_UNKNOWN,
	SCHED_CAUSE_PREEMPTION,
	SCHED_CAUSE_WAKEUP,
	SCHED_CAUSE_EARLY_WAKEUP, /* one that came while the task was still leaving its CPU */
};

/* The time off the CPU that came before a run. What is not known is 0. */
struct sched_absence {
	char state; /* in which the task had left */
	enum sched_cause cause;
	bool has_delay;
	u64 length;	   /* asleep and runnable */
	u64 delay;	   /* the runnable part */
	u64 pre_migration; /* the part of that before its last migration */
};

/* A thread, from its fork to its death: a tid that is used again is another task. */
struct sched_task {
	u32 index;	  /* counts from 0 in order of appearance, for a consumer's own vectors */
	s32 tid;	  /* 0 for an idle task, of which each CPU has one */
	s32 pid, ppid;	  /* -1 if unknown */
	const char *comm; /* the latest name, escaped; equal names have the same address */
	const struct sched_task *parent; /* if the fork was recorded */

	enum sched_phase phase;
	bool has_interval;	      /* whether one of its intervals has ended yet */
	u64 since;		      /* 0 until it is first seen in some phase */
	s32 cpu;		      /* where it runs or waits, or last ran */
	u64 cpu_time;		      /* charged so far; see sched_task__cpu_time() */
	struct sched_absence absence; /* the one it is in, or that came before its run */

	/* The rest is the model's own. */
	bool start_is_guessed;
	u64 left_at, migrated_at, charged_at, woken_early_at;
	u64 cpu_time_before_run;
	u64 nr_changes_seen;
	const char *thread_comm;
	char traced_comm[TASK_COMM_SIZE];
};

static inline bool sched_task__is_idle(const struct sched_task *task)
{
	return !task->tid;
}

/* Its CPU time at the time of the event being delivered, with what has not been charged yet. */
static inline u64 sched_task__cpu_time(const struct sched_task *task, u64 now)
{
	return task->cpu_time + (task->phase == SCHED_RUNNING ? now - max(task->since, task->charged_at) : 0);
}

struct sched_tasks {
	/*
	 * The threads' names and processes as of the model's time, without their mappings. The session's own
	 * machine will not do, because another thread reads ahead and changes it.
	 */
	struct machine *machine;
	VEC(struct sched_task *) all; /* by index */
	u64 nr_changes;		      /* how many records have come that can rename a thread */
	struct intmap by_tid;	      /* the latest task to have each */
};

struct error *sched_tasks__init(struct sched_tasks *tasks) __must_check;
void sched_tasks__exit(struct sched_tasks *tasks);

/* Between them, these two take every record of the session. */
struct error *sched_tasks__see_record(struct sched_tasks *tasks, const struct record *rec) __must_check;

static inline void sched_tasks__see_sample(struct sched_tasks *tasks, const struct sample *sample)
{
	const struct thread *thread = machine__find_thread(tasks->machine, sample->tid);

	if (unlikely(!thread || thread->pid != sample->pid))
		machine__thread(tasks->machine, sample->pid, sample->tid);
}

static inline struct sched_task *sched_tasks__find(const struct sched_tasks *tasks, s32 tid)
{
	return intmap__find(&tasks->by_tid, (u32)tid);
}

/* Takes the tid from any task that had it. */
struct sched_task *sched_tasks__add(struct sched_tasks *tasks, s32 tid);

void sched_tasks__update_identity(struct sched_tasks *tasks, struct sched_task *task,
				  struct sample_bytes comm);

/*
 * Brings a task's name and process up to date, from the machine and from a tracepoint's `comm`, which may be
 * empty.
 */
static inline void sched_tasks__identify(struct sched_tasks *tasks, struct sched_task *task,
					 struct sample_bytes comm)
{
	bool has_same_name = !comm.size || (comm.size == TASK_COMM_SIZE &&
					    !memcmp(task->traced_comm, comm.data, TASK_COMM_SIZE));

	if (unlikely(!has_same_name || task->pid < 0 || task->nr_changes_seen != tasks->nr_changes))
		sched_tasks__update_identity(tasks, task, comm);
}
