/* SPDX-License-Identifier: GPL-2.0 */
/* One buffer that the kernel writes records into, and we read. */
#pragma once

#include "lib/outbuf.h"
#include "util/event/abi.h"
#include "util/event/sink.h"

struct ring {
	struct perf_event_mmap_page *control; /* NULL while it is not mapped */
	const u8 *data;
	size_t size;		 /* a power of two */
	struct outbuf straddler; /* a record that runs over the end, made whole */
};

/* Returns 0 or an errno. */
int ring__map(struct ring *ring, int fd, size_t size);
void ring__unmap(struct ring *ring);

/* Delivers what has been written so far, in place, and gives the room back. Adds the bytes to `*drained`. */
struct error *ring__drain(struct ring *ring, struct record_sink *sink, u64 *drained) __must_check;
