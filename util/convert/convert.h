/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Conversion: a recording in another program's format, for `perf data convert`.
 *
 * session__convert() runs a session and applies what every format shares: the choice of event, the merging of
 * events, and the user's filters. A format gets the samples that are left, each with its stack and its
 * *weight*, which is its period, or nanoseconds in a wall-clock profile. It takes the names of frames from
 * util/session/named-frames.h, or whole stacks of function names from paths.h.
 *
 * A format is one file that defines a struct export_format on top of conversion.h, and a row in
 * builtin-data.c.
 */
#pragma once

#include "util/hist/merge.h"

/* All zero is the default. */
struct convert_config {
	struct hist_config hist; /* its filter, `inlines`, `wall` and `merge_hybrid` */
	const char *event;	 /* as evlist__choose() takes it */
};

struct conversion;

struct export_format {
	const char *title;
	bool takes_every_event; /* unless one is asked for */
	bool is_binary;
	struct error *(*write)(struct conversion *conversion);
};

extern const struct export_format folded_format, pprof_format, firefox_format, trace_format, json_format;

/* Runs the session. The caller concludes it. */
struct error *session__convert(struct session *session, const struct export_format *format,
			       const struct convert_config *config, struct outbuf *out, u64 *nr_samples)
	__must_check;
