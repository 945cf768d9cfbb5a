/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's perf ABI: its own header, and what it has gained since Linux 6.1. */
#pragma once

#include <linux/perf_event.h>

#include "lib/compiler.h"

#define ATTR_SIZE_6_1 128
#define ATTR_SIZE_7_3 144

#define MAX_PRECISE_IP 3

/* Lies over struct perf_event_attr, and names only the newer fields. */
struct perf_event_attr_newer {
	u8 before_flags[40];
	u64 : 38, defer_callchain : 1, defer_output : 1, : 24;
	u8 before_aux_action[68];
	u32 aux_action;
	u64 sig_data;
	u64 config3;
	u64 config4;
};

_Static_assert(sizeof(struct perf_event_attr_newer) == ATTR_SIZE_7_3, "the newer fields are out of place");

/* Newer headers have these as enumerators with a PERF_ prefix, which #ifndef cannot see. */
#define KERNEL_RECORD_CALLCHAIN_DEFERRED 22
#define KERNEL_CONTEXT_USER_DEFERRED ((u64)-640)
#define KERNEL_SAMPLE_BRANCH_COUNTERS BIT(19)
