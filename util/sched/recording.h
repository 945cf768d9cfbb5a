/* SPDX-License-Identifier: GPL-2.0 */
/* The events that `perf sched record` adds for the sake of a replay, where the kernel has them. */
#pragma once

#include "util/record/capture.h"

struct sched_recording {
	struct capture_extension extension;
	enum tristate calls; /* of all tasks, or of none; by default, those of the command or of -p */
};

struct error *sched_recording__configure(struct capture_extension *self, struct capture_config *config)
	__must_check;
