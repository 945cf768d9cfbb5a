/* SPDX-License-Identifier: GPL-2.0 */
/* Events as text: their attrs, and their groups. */
#pragma once

#include "util/data/reader.h"

/*
 * Prints the fields that are set, as "type" `assign` "1 (PERF_TYPE_SOFTWARE), size" and so on. PMUs and
 * tracepoints get the names that the recording has for them; `reader` may be NULL.
 */
void evsel__print_attr(const struct evsel *evsel, const struct reader *reader, const char *assign,
		       struct outbuf *out);

/* The same for an attr within a record or a feature, as "type = 1". */
void attr__print(struct cursor attr, const struct reader *reader, struct outbuf *out);

/* "NAME{leader,member}". */
void evlist__print_group(const struct evlist *evlist, const struct evsel *leader, struct outbuf *out);
