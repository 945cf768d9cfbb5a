/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a replay of either kind, as text and as JSON. */
#pragma once

#include "util/sched/caveats.h"

/* One simulation, or the mean of a replay's rounds. */
struct replay_result {
	u32 nr_cpus;
	struct run_figures figures;
	struct task_figures *tasks; /* one for each of the plan's */
};

typedef VEC(struct replay_result) replay_results;

void replay_results__exit(replay_results *results);

#define REPLAY_RULE "------------------------------------------------------------\n"

static inline double msec(u64 nsec)
{
	return (double)nsec / NSEC_PER_MSEC;
}

/* Sets the recording beside the result. `heading` names the result's column. */
void plan__print_comparison(const struct plan *plan, const struct replay_result *result, const char *heading,
			    bool by_task, struct outbuf *out);

/* A line for each number of CPUs. */
void plan__print_curve(const struct plan *plan, const replay_results *results, struct outbuf *out);

void plan__print_json(const struct plan *plan, const replay_results *results, bool is_simulated,
		      const caveat_vec *caveats, struct outbuf *out);
