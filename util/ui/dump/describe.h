/* SPDX-License-Identifier: GPL-2.0 */
/* The sample fields that are packed bits, in words. */
#pragma once

#include "lib/outbuf.h"
#include "util/event/abi.h"

/* "|OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A", with no padding. */
void data_src__print(u64 data_src, struct outbuf *out);

/* "/P/-/-/4/COND/- ": all that follows a branch's two addresses in script, the last space included. */
void branch_flags__print(const struct perf_branch_entry *entry, struct outbuf *out);

/* "4 cycles  P   0 COND ": the same facts, as -D has them. */
void branch_flags__dump(const struct perf_branch_entry *entry, struct outbuf *out);
