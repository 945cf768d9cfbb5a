/* SPDX-License-Identifier: GPL-2.0 */
/* Replays a recording's scheduling, with threads or in a model, perhaps changed, and compares the two. */
#pragma once

#include "util/sched/plan.h"

#define REPLAY_DEFAULT_REPEAT 10

struct speedup {
	char *comm;
	double factor;
};

struct replay_config {
	u32 repeat; /* 0 for ever */
	struct plan_choice choice;
	bool compares_tasks, wants_all, simulates, prints_json;
	u32_vec cpu_counts;
	VEC(struct speedup) speedups;
};

/* For OPT_INCLUDE(). */
extern const struct option replay_options[];

void replay_config__exit(struct replay_config *config);

/* A signal that stops the replay is no error: *signal tells which it was, or is 0. */
struct error *replay__run(const struct replay_config *config, struct sched_model *model, struct outbuf *out,
			  int *signal) __must_check;
