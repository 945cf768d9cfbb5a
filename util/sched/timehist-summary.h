/* SPDX-License-Identifier: GPL-2.0 */
/* timehist's totals for each task and CPU. */
#pragma once

#include "util/sched/timehist.h"

struct summary_task;
struct summary_cpu;

/* Set `config`, and leave the rest zero. */
struct timehist_summary {
	const struct timehist_config *config;
	VEC(struct summary_task) tasks;
	VEC(struct summary_cpu) cpus;
	struct time_range span; /* from the first switch to the last, within --time */
	u64 nr_switches;
};

void timehist_summary__exit(struct timehist_summary *summary);

/* Credits a task with a run or, for --idle-hist, with the idle time that followed one. */
void timehist_summary__add_run(struct timehist_summary *summary, const struct sched_task *task, u64 nsec,
			       const struct sched_absence *before);
void timehist_summary__add_migration(struct timehist_summary *summary, const struct sched_task *task);

/* Takes any run, of which the part within the span so far counts. */
void timehist_summary__add_cpu_use(struct timehist_summary *summary, const struct sched_interval *run);

/* `stack` is an interned text: that of the task which left the CPU idle. */
void timehist_summary__add_idle_stack(struct timehist_summary *summary, s32 cpu, const char *stack, u64 nsec);

void timehist_summary__print(struct timehist_summary *summary, u32 nr_cpus, struct outbuf *out);
