/* SPDX-License-Identifier: GPL-2.0 */
/* A text whose parts are costly to print: they are formatted on all the cores, and come out in order. */
#pragma once

#include "lib/outbuf.h"
#include "lib/parallel.h"

struct parallel_text {
	size_t nr_parts; /* each should be worth handing to another thread */

	/*
	 * Runs on any thread. No two calls at a time have the same `worker`, which is below
	 * PARALLEL_MAX_THREADS.
	 */
	void (*format)(struct parallel_text *text, size_t part, unsigned int worker, struct outbuf *out);
};

/* Holds only a few parts back for each core. It stops when `out` has failed. */
void parallel_text__print(struct parallel_text *text, struct outbuf *out);
