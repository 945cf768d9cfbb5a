/* SPDX-License-Identifier: GPL-2.0 */
/* A timeline as a still picture: it has no script, so it can go wherever an image can. */
#pragma once

#include "util/pages/timeline-lanes.h"

struct timechart_style {
	u32 width;
	u32 least_tasks;       /* show this many, even if some of them hardly ran */
	string_vec processes;  /* names or pids; if there are any, only these are shown */
	const char *highlight; /* a name, or the least length of a run in nanoseconds; or NULL */
	bool omits_cpus;
};

#define TIMECHART_DEFAULTS                       \
	{                                        \
		.width = 1000, .least_tasks = 15 \
	}
#define TIMECHART_MIN_WIDTH 400
#define TIMECHART_MAX_WIDTH 1000000

/* Fails if `processes` leave no task. */
struct error *timeline__write_svg(const struct timeline *timeline, const struct timechart_style *style,
				  struct outbuf *out) __must_check;
