/* SPDX-License-Identifier: GPL-2.0 */
/* A page with a lane for each CPU and each task. */
#pragma once

#include "util/sched/model.h"

struct timeline_config {
	const char *output, *title, *time;
};

#define TIMELINE_DEFAULT_OUTPUT "timeline.html"

/* For OPT_INCLUDE(). */
extern const struct option timeline_options[];

/* Runs the model, and writes the page to config->output, which for "-" is `out`. */
struct error *timeline__run(const struct timeline_config *config, struct sched_model *model,
			    struct outbuf *out) __must_check;
