/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the events that the kernel defines for every machine. */
#pragma once

#include "util/event/abi.h"

struct generic_event {
	u32 type;
	u64 config;
	const char *name;
	const char *alias; /* or NULL */
};

/* Ends with a row that has no name. */
extern const struct generic_event generic_events[];

/* Cache events are named CACHE-OPERATIONs or CACHE-OPERATION-misses. */
#define NR_CACHE_EVENTS \
	(PERF_COUNT_HW_CACHE_MAX * PERF_COUNT_HW_CACHE_OP_MAX * PERF_COUNT_HW_CACHE_RESULT_MAX)

struct cache_event {
	u64 config;
	char name[32];
};

/* Returns false for a pair that makes no sense, such as stores to the instruction cache. */
bool cache_event__at(unsigned int index, struct cache_event *event);

/* A name for an event that has none, such as "cycles:u". The caller frees it. */
char *attr__name(const struct perf_event_attr *attr) __must_check;
