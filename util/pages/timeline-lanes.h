/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a timeline shows: each task's intervals, wakeups and migrations, and the gaps in which it is not known
 * what a CPU did. timeline.h makes a page of it, and timechart.h a still picture.
 *
 * An interval that reaches into the chosen time is kept whole, with the wakeup and the migrations in it.
 */
#pragma once

#include "util/sched/model.h"

/* As in timeline-lanes.js. */
enum { INTERVAL_GUESSED = 1, INTERVAL_CUT = 2, INTERVAL_PREEMPTED = 4 };

struct lane_interval {
	u64 start, end;
	u8 phase, flags;
	s32 detail; /* the CPU, or a sleep's state */
};

struct lane_wakeup {
	u64 time;
	const struct sched_task *waker; /* or NULL */
	s32 cpu;
};

struct lane_migration {
	u64 time;
	s32 from_cpu, to_cpu;
	bool is_of_wakeup; /* the task never queued on the CPU that it left */
};

struct task_lane {
	VEC(struct lane_interval) intervals;
	VEC(struct lane_wakeup) wakeups;
	VEC(struct lane_migration) migrations;
};

struct cpu_lane {
	VEC(struct lane_interval) gaps;
	u64 known_until;
};

/* Starts zeroed. */
struct timeline {
	struct sched_consumer consumer;
	const struct sched_model *model;
	struct time_range window;
	u64 start, end;		     /* the window, as far as the recording fills it */
	VEC(struct task_lane) tasks; /* by task index */
	VEC(struct cpu_lane) cpus;
	u64 nr_intervals;
};

/* Runs the model. `time` is the value of --time, or NULL. Fails if there is nothing to draw. */
struct error *timeline__collect(struct timeline *timeline, struct sched_model *model, const char *time)
	__must_check;
void timeline__exit(struct timeline *timeline);

static inline const struct sched_task *timeline__task(const struct timeline *timeline,
						      const struct task_lane *lane)
{
	return timeline->model->tasks.all.at[lane - timeline->tasks.at];
}
