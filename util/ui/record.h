/* SPDX-License-Identifier: GPL-2.0 */
/* What record and stat tell on standard error while they run, and record when it is done. */
#pragma once

#include "util/record/recorder.h"

struct run_messages {
	struct run_listener listener;
	struct log *log; /* says whether to be quiet */
};

struct run_messages run_messages__make(struct log *log);
void run_messages__sum_up(const struct run_messages *messages, const struct recorder_config *config,
			  const struct recorder_result *result);
