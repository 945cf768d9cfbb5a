/* SPDX-License-Identifier: GPL-2.0 */
/* A line for each run of a task, with the time that it waited before. */
#pragma once

#include "util/sched/ids.h"
#include "util/sched/model.h"

#define TIMEHIST_DEFAULT_MAX_STACK 5

struct timehist_config {
	bool only_summary, with_summary, only_idle;
	bool shows_wakeups, shows_migrations, shows_next, shows_state, shows_prio, shows_pre_migration,
		shows_cpus;
	enum tristate call_graph;
	u32 max_stack;
	id_set pids, tids, cpus, prios;
	const char *time;
};

/* For OPT_INCLUDE(). */
extern const struct option timehist_options[];

void timehist_config__exit(struct timehist_config *config);

struct error *timehist__run(const struct timehist_config *config, struct sched_model *model,
			    struct outbuf *out) __must_check;
