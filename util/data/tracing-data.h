/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The formats of a recording's tracepoints.
 *
 * A format gives the fields of an event's raw data, and says how to print them. A recording carries the
 * kernel's text of each format in its "tracing data". libtraceevent parses that text, and a format is
 * compiled (see print-format/) when it is attached to an event. tracepoint.h reads and prints samples through
 * it.
 *
 * libtraceevent changes its own structures even while it prints or looks up. The functions here call it under
 * a lock, so samples may be printed on any thread.
 */
#pragma once

#include "util/data/print-format/print-format.h"
#include "util/data/sample.h"

struct tracepoints;

/* The caller deletes *tracepoints after a failure too: it holds the formats that came before the damage. */
struct error *tracing_data__parse(struct cursor blob, struct tracepoints **tracepoints) __must_check;
void tracepoints__delete(struct tracepoints *tracepoints);
DEFINE_CLEANUP(struct tracepoints, tracepoints__delete)

/* The format with this id, or NULL. */
struct tep_event *tracepoints__find(struct tracepoints *tracepoints, u64 id);

/* For %ps and its kin. Set it before any thread prints; it is called on each one that does. */
void tracepoints__set_function_resolver(struct tracepoints *tracepoints, function_resolver *resolve,
					void *context);

/* Give a tracepoint event its format, and its name if it has none. */
void evsel__attach_format(struct evsel *evsel, struct tracepoints *tracepoints);
void evlist__attach_formats(struct evlist *evlist, struct tracepoints *tracepoints);

/* For an event that has a format: the set which that came from, and its compiled form or NULL. */
struct tracepoints *evsel__tracepoints(const struct evsel *evsel);
const struct print_format *evsel__print_format(const struct evsel *evsel);

/* Has the library print a sample that holds all fields of its format. */
void sample__print_by_library(const struct sample *sample, struct outbuf *out);
