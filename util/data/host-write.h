/* SPDX-License-Identifier: GPL-2.0 */
/* The header features that describe this machine. What cannot be found out is left out. */
#pragma once

#include <time.h>

#include "util/data/features.h"

/* Names, processors, memory and PMUs, with the topology. */
void features__describe_host(struct features *features, const string_vec *command_line);

/* The counts and the topology of CPUs, their caches, and the NUMA nodes with their memory. */
void features__describe_topology(struct features *features);

/* For events that take their times from `clock`: its resolution, and its offset from the wall clock. */
void features__describe_clock(struct features *features, clockid_t clock);

/* TRACING_DATA, with the formats of the list's tracepoints, if it has any. */
struct error *features__describe_tracepoints(struct features *features, const struct evlist *evlist)
	__must_check;

/* A count, then the strings. */
void feature__put_list(struct outbuf *body, const string_vec *strings);

/* In text such as /proc/meminfo's, the number after `label`; 0 if there is none. */
u64 labelled_number(const char *text, const char *label);
