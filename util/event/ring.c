// SPDX-License-Identifier: GPL-2.0
#include "util/event/ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* Room goes back to the kernel in steps of this size, so that a slow sink holds up little of it. */
#define MAX_SPAN (1 * MB)

int ring__map(struct ring *ring, int fd, size_t size)
{
	u8 *base = mmap(NULL, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (base == MAP_FAILED)
		return errno;
	*ring = (struct ring){ .control = (void *)base, .data = base + getpagesize(), .size = size };
	return 0;
}

void ring__unmap(struct ring *ring)
{
	if (ring->control)
		munmap(ring->control, getpagesize() + ring->size);
	outbuf__exit(&ring->straddler);
	*ring = (struct ring){};
}

/* Records are multiples of 8 bytes long, so a header never runs over the end. */
static size_t ring__record_size(const struct ring *ring, size_t offset)
{
	struct perf_event_header header;

	memcpy(&header, ring->data + offset, sizeof(header));
	return header.size;
}

/* The bytes of the whole records from `offset` on that lie within `limit` bytes. */
static size_t ring__span(const struct ring *ring, size_t offset, size_t limit)
{
	size_t span = 0;

	while (span < limit) {
		size_t size = ring__record_size(ring, offset + span);

		if (!size || size > limit - span)
			break;
		span += size;
	}
	return span;
}

struct error *ring__drain(struct ring *ring, struct record_sink *sink, u64 *drained)
{
	u64 head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);

	for (u64 tail = ring->control->data_tail; tail != head;) {
		size_t offset = tail & (ring->size - 1), to_end = ring->size - offset;
		size_t size = ring__span(ring, offset, min(min(head - tail, to_end), MAX_SPAN));
		const void *records = ring->data + offset;

		if (!size) {
			size = ring__record_size(ring, offset);
			if (size <= to_end || size > head - tail)
				return error__new("the kernel's ring holds a damaged record");
			ring->straddler.len = 0;
			outbuf__write(&ring->straddler, records, to_end);
			outbuf__write(&ring->straddler, ring->data, size - to_end);
			records = ring->straddler.data;
		}
		TRY(sink->deliver(sink, records, size));
		tail += size;
		*drained += size;
		__atomic_store_n(&ring->control->data_tail, tail, __ATOMIC_RELEASE);
	}
	return NULL;
}
