/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Filters that the kernel applies to an event: a tracepoint's condition, or a tracing PMU's address ranges.
 */
#pragma once

#include "util/event/evlist.h"

/* Call it before the event is opened. Several conditions must all hold. */
void evsel__add_filter(struct evsel *evsel, const char *filter);

/* Hands the filter, if any, to the event's open descriptors. Opening an event does this. */
struct error *evsel__install_filter(const struct evsel *evsel) __must_check;

/*
 * --filter and --exclude-perf, for an OPT_CALLBACK() and an OPT_CALLBACK_FLAG() whose field is an evlist.
 * They apply to the events of the -e before them.
 */
option_parser option__filter, option__exclude_perf;
