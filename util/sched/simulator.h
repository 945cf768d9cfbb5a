/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Carries out a plan in a model of the scheduler, which gives the same result each time.
 *
 * The CPUs are alike, and share one queue. A real-time task goes before all others. Among the rest, the one
 * that has had the least of its share of CPU time goes first, for a slice or until it waits. A task that
 * wakes takes an idle CPU, after the delay that such wakeups had in the recording, or takes its last CPU back
 * from a task that is a slice ahead of it.
 */
#pragma once

#include "util/sched/plan.h"

#define MAX_SIMULATED_CPUS 65536

/*
 * `tasks` gets an item for each of the plan's. With CPU sets, the recorded CPUs keep their numbers, and a
 * task that has none of its own among the first `nr_cpus` may use any.
 */
void plan__simulate(const struct plan *plan, u32 nr_cpus, struct run_figures *figures,
		    struct task_figures *tasks);
