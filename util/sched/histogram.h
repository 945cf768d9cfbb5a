/* SPDX-License-Identifier: GPL-2.0 */
/* A distribution of delays. */
#pragma once

#include "lib/outbuf.h"

#define NR_HISTOGRAM_BUCKETS 22

enum histogram_mode { HISTOGRAM_LOG, HISTOGRAM_LINEAR };

/* Set `mode`, and leave the rest zero. */
struct histogram {
	enum histogram_mode mode;
	u64 counts[NR_HISTOGRAM_BUCKETS];
	u64 total;
};

void histogram__add(struct histogram *histogram, u64 nsec);
void histogram__print(const struct histogram *histogram, struct outbuf *out);
