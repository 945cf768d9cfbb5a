/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a recording in another program's format. A format is one file, and a row in builtin-data.c. */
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
