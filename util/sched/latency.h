/* SPDX-License-Identifier: GPL-2.0 */
/* How long each task waited for a CPU. */
#pragma once

#include "util/sched/histogram.h"
#include "util/sched/model.h"

struct latency_config {
	string_vec sort;
	const char *cpus, *time;
	bool per_task;
	bool shows_histogram;
	enum histogram_mode histogram_mode;
};

/* What it can sort by, and then NULL. */
extern const char *const latency_key_names[];

/* For OPT_INCLUDE(). */
extern const struct option latency_options[];

void latency_config__exit(struct latency_config *config);

struct error *latency__run(const struct latency_config *config, struct sched_model *model, struct outbuf *out)
	__must_check;
