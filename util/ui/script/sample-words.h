/* SPDX-License-Identifier: GPL-2.0 */
/* What perf script makes of a sample's fields, for its own lines and for users' scripts alike. */
#pragma once

#include "util/session/tool.h"

/* Each sample is one branch, from its ip to its addr. */
static inline bool evsel__traces_branches(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->attr;

	return attr->type == PERF_TYPE_HARDWARE && attr->config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS &&
	       !attr->freq && attr->sample_period == 1;
}

static inline bool evsel__counts_faults(const struct evsel *evsel)
{
	return evsel__is_software(evsel, PERF_COUNT_SW_PAGE_FAULTS) ||
	       evsel__is_software(evsel, PERF_COUNT_SW_PAGE_FAULTS_MIN) ||
	       evsel__is_software(evsel, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

/* For other events the address may be anything, and is not looked up. */
static inline bool evsel__addr_has_symbol(const struct evsel *evsel)
{
	return evsel__samples(evsel, PERF_SAMPLE_ADDR) &&
	       (evsel__counts_faults(evsel) || evsel__traces_branches(evsel));
}

/* "tr end  call", for a set of enum branch_flag. */
void traced_flags__print(u32 flags, struct outbuf *out);

/* "   AX:0x1    BX:0x0 " */
void sample_regs__print(const struct sample_regs *regs, const struct arch *arch, struct outbuf *out);
