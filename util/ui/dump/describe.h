/* SPDX-License-Identifier: GPL-2.0 */
/* The sample fields that are packed bits, in words. */
#pragma once

#include "util/data/data-source.h"

/* "/P/-/-/4/COND/- ": all that follows a branch's two addresses in script, the last space included. */
void branch_flags__print(const struct perf_branch_entry *entry, struct outbuf *out);

/* "4 cycles  P   0 COND ": the same facts, as -D has them. */
void branch_flags__dump(const struct perf_branch_entry *entry, struct outbuf *out);
