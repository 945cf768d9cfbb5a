/* SPDX-License-Identifier: GPL-2.0 */
/* The events with which this machine samples loads and stores, for `perf mem record` and `perf c2c record`.
 */
#pragma once

#include "util/record/capture.h"

enum { SAMPLES_LOADS = 1, SAMPLES_STORES = 2, SAMPLES_FAULTS = 4 };

/* All zero asks for loads and stores. */
struct memory_request {
	int kinds;
	u32 min_latency; /* of a load, in cycles; 0 for the default */
	bool lists_events, all_user, all_kernel, with_physical_address, with_page_size;
};

/* For OPT_CALLBACK(): -t on `kinds`, and -e on the whole request. */
option_parser option__access_kinds, option__memory_event;

/* Adds the events, and what their samples need. Fails in one line on a machine that has none. */
struct error *memory_request__apply(const struct memory_request *request, struct capture_config *capture,
				    struct log *log) __must_check;

/* The names that -e takes on this machine, each with the events that it stands for. */
void memory_events__list(struct outbuf *out);

/* Whether this machine can sample loads. */
bool memory_events__exist(void);
