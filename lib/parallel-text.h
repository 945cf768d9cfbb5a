/* SPDX-License-Identifier: GPL-2.0 */
/* A list whose items are costly to print: they are formatted on all the cores, and come out in order. */
#pragma once

#include "lib/outbuf.h"
#include "lib/parallel.h"

struct parallel_text {
	size_t nr_items;

	/* Runs on any thread. No two calls at a time have the same `worker`, which is below
	 * PARALLEL_MAX_THREADS. */
	void (*format)(struct parallel_text *text, size_t item, unsigned int worker, struct outbuf *out);

	/* Runs on the caller's thread, just before the item's text is put. */
	void (*introduce)(struct parallel_text *text, size_t item);
};

/* Holds only a few megabytes back, besides one item for each core. It stops when `out` has failed. */
void parallel_text__print(struct parallel_text *text, struct outbuf *out);
