/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the events that the kernel defines for every machine. */
#pragma once

#include "util/event/abi.h"

/* Figures that perf stat measures by itself. The numbers are those in upstream's recordings. */
#define EVENT_TYPE_TOOL 0xfffffffe
enum tool_event { TOOL_DURATION_TIME = 1, TOOL_USER_TIME, TOOL_SYSTEM_TIME };

/* A hardware or cache event's config has the type of its PMU above these bits, where that must be told. */
#define GENERIC_CONFIG_BITS 32

struct generic_event {
	u32 type;
	u64 config;
	const char *name;
	const char *alias; /* or NULL */
	const char *description;
};

/* Ends with a row that has no name. */
extern const struct generic_event generic_events[];

/* Cache events are named CACHE-OPERATIONs or CACHE-OPERATION-misses. */
#define NR_CACHE_EVENTS \
	(PERF_COUNT_HW_CACHE_MAX * PERF_COUNT_HW_CACHE_OP_MAX * PERF_COUNT_HW_CACHE_RESULT_MAX)

struct cache_event {
	u64 config;
	char name[32];
	const char *cache; /* in words */
};

/* Returns false for a pair that makes no sense, such as stores to the instruction cache. */
bool cache_event__at(unsigned int index, struct cache_event *event);

/* Ignores case. NULL if no row has that name or alias. */
const struct generic_event *generic_event__find(const char *name);

/* Sets the attr to the generic, cache or raw (rNNN) event of that name, if there is one. */
bool attr__from_name(struct perf_event_attr *attr, const char *name);

/* Whether each kind of core has its own version of the event. */
static inline bool attr__is_of_core(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE ||
	       attr->type == PERF_TYPE_RAW;
}

/* The config, without the PMU that a hardware or cache event may name in it. */
static inline u64 attr__plain_config(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE ? (u32)attr->config :
										      attr->config;
}

/* A name for an event that has none, such as "cycles:u". The caller frees it. */
char *attr__name(const struct perf_event_attr *attr) __must_check;
