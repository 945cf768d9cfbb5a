/* SPDX-License-Identifier: GPL-2.0 */
/* The filters that hide samples by thread, object or symbol. Hidden samples still count in totals. */
#pragma once

#include "lib/options.h"
#include "util/machine/frames.h"

struct filter {
	string_vec comms, dsos, symbols; /* a symbol may be given as an address */
	u64_vec pids, tids;
};

/* --comms, --dsos, --symbols, --pid and --tid, for OPT_INCLUDE(). The first has -c, the third -S. */
extern const struct option filter_options[];

void filter__exit(struct filter *filter);

bool filter__hides_thread(const struct filter *filter, const char *comm, s32 pid, s32 tid);

/* Compares names, so ask once for each frame and not for each sample. */
bool filter__hides_frame(const struct filter *filter, struct frames *frames, u32 frame);
