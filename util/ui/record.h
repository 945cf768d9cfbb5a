/* SPDX-License-Identifier: GPL-2.0 */
/* What record and stat tell on standard error while they run, and record when it is done. */
#pragma once

#include "util/record/recorder.h"

struct run_news {
	struct run_listener listener;
	struct log *log; /* says whether to be quiet */
};

struct run_news run_news__make(struct log *log);
void run_news__sum_up(const struct run_news *news, const struct recorder_config *config,
		      const struct recorder_result *result);
