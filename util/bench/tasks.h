/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A benchmark's threads or processes. They are added one by one and then all start at once, so that making
 * them is not timed. The struct starts zeroed, but for its first two fields.
 */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "lib/error.h"
#include "lib/vec.h"

struct bench_task;
struct bench_gate;

/* Returns 0, or the errno of what has failed. */
typedef int bench_work(void *context);

struct bench_tasks {
	bool are_processes;
	bool are_pinned; /* each to the next of the CPUs that perf may use */

	VEC(struct bench_task *) all;
	struct bench_gate *gate;
	u64 start_time;
	atomic_bool time_is_up; /* for threads, under bench_tasks__run_for() */
};

struct error *bench_tasks__add(struct bench_tasks *tasks, bench_work *work, void *context) __must_check;

/* The id of the task that was added last. */
pid_t bench_tasks__last_tid(const struct bench_tasks *tasks);

void bench_tasks__start(struct bench_tasks *tasks);

/* Waits for all of them, and gives the time since their start. */
struct error *bench_tasks__wait(struct bench_tasks *tasks, u64 *nsec) __must_check;

/* Starts them, sleeps, and sets `time_is_up`. Returns the nanoseconds that have passed. */
u64 bench_tasks__run_for(struct bench_tasks *tasks, u32 seconds);

static inline bool bench_tasks__go_on(struct bench_tasks *tasks)
{
	return !atomic_load_explicit(&tasks->time_is_up, memory_order_relaxed);
}

/* Tasks that have not started end without doing their work. */
void bench_tasks__exit(struct bench_tasks *tasks);

/* How many CPUs perf may use. */
u32 bench__nr_cpus(void);

/* Returns what the system call does. */
long bench__futex(void *word, int operation, u32 value, unsigned long second_value, void *second_word);
