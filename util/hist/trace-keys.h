/* SPDX-License-Identifier: GPL-2.0 */
/* Sort keys that come from tracepoints: the whole text, and single fields. */
#pragma once

#include "util/hist/column.h"

typedef VEC(struct column) column_rows;

u64 trace_key__of_sample(struct column_state *state, const struct column *column,
			 const struct resolved_sample *resolved);

/*
 * Appends a column for each field that `name` stands for: "trace_fields", FIELD, EVENT.FIELD or
 * EVENT.*, any of them with "/raw". It appends none if the name means nothing to these events.
 */
struct error *trace_keys__find(const struct evlist *evlist, const char *name, column_rows *found)
	__must_check;
