/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events.
 *
 * This folder turns what the user wrote, such as "{cycles,branches}:u", into open descriptors and mapped
 * rings.
 *
 * An evsel is one selected event: the attr that the kernel gets, with its name and its group. An evlist holds
 * those of one run, or of one recording. A PMU is one of the kernel's sources of events. A core PMU has a
 * processor's own counters, and a hybrid machine has one for each kind of core. An uncore PMU counts what
 * several CPUs share, such as a memory controller. An evsel's request holds what was asked for that no attr
 * can say, and a scope holds the CPUs, threads and cgroups to watch.
 *
 * A command goes through these steps:
 *
 *	evlist__parse()			parse.h		names become evsels, one for each PMU that has them
 *	evlist__add_required_leaders()	leaders.h	events that cannot stand alone get their groups
 *	evlist__open()			open.h		each is opened on each CPU for each thread
 *	rings__map()			rings.h		sampling events get buffers to write to
 *
 * Between the second and the third, util/record or util/stat fills in the attrs. When the kernel refuses an
 * event, fallback.h tries the next best one, and if there is none, refusal.h finds the cause. Both learn what
 * this kernel can do by trying it, through probe.h, and never from a version number.
 */
#pragma once

#include "util/event/abi.h"
#include "util/event/cpu-map.h"
#include "util/event/request.h"

struct tep_event;

/* The event, opened on one CPU for one thread. */
struct event_fd {
	int fd;
	s32 cpu, tid; /* -1 for any */
	u64 id;
};

struct evsel {
	union {
		struct perf_event_attr attr;
		struct perf_event_attr_newer newer;
	};
	char *name; /* escaped, never NULL */
	u32 index;  /* in its evlist */
	u64_vec ids;
	struct cpu_map cpus; /* where it counts */

	struct evsel *leader; /* itself, unless it is a group's member */
	u32 nr_members;	      /* of a leader, counting itself; 1 without a group */
	char *group_name;     /* or NULL */

	char *unit; /* or NULL */
	double scale;

	struct tep_event *format; /* a tracepoint's, or NULL; borrowed from whoever parsed it */

	/* Only for an event that runs on this machine: */
	struct event_request request;
	VEC(struct event_fd) fds; /* while it is open; by CPU, then by thread */
};

/* Takes as much of an attr of `size` bytes as we know, and names the event after it. */
struct evsel *evsel__new(const void *attr, size_t size) __must_check;
void evsel__delete(struct evsel *evsel);
DEFINE_CLEANUP(struct evsel, evsel__delete)

/* A copy of an event that is not open, outside any list or group. */
struct evsel *evsel__clone(const struct evsel *evsel) __must_check;

void evsel__close(struct evsel *evsel);

void evsel__set_name(struct evsel *evsel, const char *name);

/* The smallest attr size that holds every field in use, so that older kernels and readers accept it. */
u32 evsel__attr_size(const struct evsel *evsel);

/* Whether its samples carry all of these PERF_SAMPLE_* fields. */
static inline bool evsel__samples(const struct evsel *evsel, u64 fields)
{
	return (evsel->attr.sample_type & fields) == fields;
}

static inline bool evsel__is_software(const struct evsel *evsel, u64 config)
{
	return evsel->attr.type == PERF_TYPE_SOFTWARE && evsel->attr.config == config;
}

static inline bool evsel__is_clock(const struct evsel *evsel)
{
	return evsel__is_software(evsel, PERF_COUNT_SW_CPU_CLOCK) ||
	       evsel__is_software(evsel, PERF_COUNT_SW_TASK_CLOCK);
}

static inline bool evsel__is_tracepoint(const struct evsel *evsel)
{
	return evsel->attr.type == PERF_TYPE_TRACEPOINT;
}

/* An event outside any group leads itself. */
static inline bool evsel__is_leader(const struct evsel *evsel)
{
	return evsel->leader == evsel;
}

/* An event that counts nothing, and is there for its side-band records. */
static inline bool evsel__is_dummy(const struct evsel *evsel)
{
	return evsel__is_software(evsel, PERF_COUNT_SW_DUMMY);
}

static inline bool evsel__has_user_stack(const struct evsel *evsel)
{
	return evsel__samples(evsel, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
}

static inline bool evsel__has_lbr_stack(const struct evsel *evsel)
{
	return evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK) &&
	       (evsel->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK);
}

/* Whether its samples come with callers, in any form. */
static inline bool evsel__has_callers(const struct evsel *evsel)
{
	return evsel__samples(evsel, PERF_SAMPLE_CALLCHAIN) || evsel__has_user_stack(evsel);
}
