/* SPDX-License-Identifier: GPL-2.0 */
/* The AUX area beside a ring: bytes that hardware writes, with no records among them. */
#pragma once

#include "util/event/ring.h"

struct aux_ring {
	struct perf_event_mmap_page *control; /* the ring's */
	const u8 *data;			      /* NULL while it is not mapped */
	size_t size;			      /* a power of two */
	bool has_wrapped;		      /* of one that is overwritten */
};

/* `fd` is the tracing event's, which writes to `beside`. Returns 0 or an errno. */
int aux_ring__map(struct aux_ring *aux, const struct ring *beside, int fd, size_t size, bool is_overwritten);
void aux_ring__unmap(struct aux_ring *aux);

/* Appends what has been written so far, and gives the room back. Returns the position of its first byte. */
u64 aux_ring__drain(struct aux_ring *aux, struct outbuf *out);

/* For an area that is overwritten, while its event is off: appends at most `limit` of the latest bytes. */
void aux_ring__snapshot(struct aux_ring *aux, size_t limit, struct outbuf *out);
