/* SPDX-License-Identifier: GPL-2.0 */
/* Carries out a plan, with a real thread for each task. */
#pragma once

#include "util/sched/plan.h"

/* The overheads that this machine adds to a run and to a sleep, and how long a millisecond of each then
 * takes. */
struct calibration {
	u64 run_overhead, sleep_overhead;
	u64 run_test, sleep_test;
};

struct player;

/* From here until player__delete(), SIGINT, SIGTERM and SIGHUP stop the replay and not the process. */
struct error *player__new(const struct plan *plan, struct calibration *calibration, struct player **player)
	__must_check;
void player__delete(struct player *player);
DEFINE_CLEANUP(struct player, player__delete)

/* Fails if the user may not have that many threads. */
struct error *player__start_threads(struct player *player) __must_check;

/* Tells of the threads that could not have their recorded priority or CPU set; NULL if all could. */
struct error *player__refusals(const struct player *player) __must_check;

/* Plays the plan once. Returns 0, or the signal that cut it short: then it cannot be played again. */
int player__play(struct player *player, struct run_figures *figures);

/* Of the plan's task at that index, in all the rounds that were played to the end. */
struct task_figures player__totals(const struct player *player, size_t index);
