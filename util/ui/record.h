/* SPDX-License-Identifier: GPL-2.0 */
/* What perf record tells on standard error, while it runs and when it is done. */
#pragma once

#include "util/record/recorder.h"

struct record_news {
	struct recorder_listener listener;
	struct log *log; /* says whether to be quiet */
};

struct record_news record_news__make(struct log *log);
void record_news__sum_up(const struct record_news *news, const struct recorder_config *config,
			 const struct recorder_result *result);
