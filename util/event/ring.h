/* SPDX-License-Identifier: GPL-2.0 */
/* One buffer that the kernel writes records into, and we read. */
#pragma once

#include "lib/outbuf.h"
#include "util/event/abi.h"
#include "util/event/sink.h"

struct ring {
	struct perf_event_mmap_page *control; /* NULL while it is not mapped */
	const u8 *data;
	size_t size;		      /* a power of two */
	struct outbuf wrapped_record; /* a record that runs over the end, made whole */
	u64 dumped_head;	      /* of a ring that is overwritten: where the last dump began */
};

/* These return 0 or an errno. The second is for an event that writes backwards, and never waits for us. */
int ring__map(struct ring *ring, int fd, size_t size);
int ring__map_overwritten(struct ring *ring, int fd, size_t size);
void ring__unmap(struct ring *ring);

/* Delivers what has been written so far, in place, and gives the room back. Adds the bytes to `*drained`. */
struct error *ring__drain(struct ring *ring, struct record_sink *sink, u64 *drained) __must_check;

/*
 * For a ring that is overwritten: delivers a copy of the whole records that have come since the last dump,
 * oldest first. `fd` is the event's that has the mapping.
 */
struct error *ring__dump(struct ring *ring, int fd, struct record_sink *sink) __must_check;
