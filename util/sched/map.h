/* SPDX-License-Identifier: GPL-2.0 */
/* A line for each context switch, with a column for each CPU. */
#pragma once

#include "util/sched/ids.h"
#include "util/sched/model.h"

struct sched_map_config {
	bool compact, fuzzy_names;
	id_set cpus, colored_cpus, colored_pids;
	string_vec task_names;
	enum tristate color; /* for the caller to apply to the output */
	bool always_names;   /* spell out the task on every line */
};

/* For OPT_INCLUDE(). */
extern const struct option sched_map_options[];

void sched_map_config__exit(struct sched_map_config *config);

struct error *sched_map__run(const struct sched_map_config *config, struct sched_model *model,
			     struct outbuf *out) __must_check;
