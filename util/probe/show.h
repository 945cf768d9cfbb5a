/* SPDX-License-Identifier: GPL-2.0 */
/* What perf probe prints of a target, and of the probes that exist. Filters are those of syntax.h. */
#pragma once

#include "util/probe/probe.h"

void probe_target__show_functions(struct probe_target *target, const char *filter, struct outbuf *out);

/* Source lines, with a number on those that can be probed. */
struct error *probe_target__show_lines(struct probe_target *target, const char *range_text,
				       struct outbuf *out) __must_check;

struct variable_view {
	const char *filter;
	bool with_globals, with_ranges;
};

struct error *probe_target__show_variables(struct probe_target *target, const char *point,
					   const struct variable_view *view, struct outbuf *out) __must_check;

/* One line. A probe that has no description is described from its place. */
void probe__show(const struct probe *probe, const struct probe_config *config, struct outbuf *out);
