// SPDX-License-Identifier: GPL-2.0
#include "util/event/ring.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/vec.h"

/* Room goes back to the kernel in steps of this size, so that a slow sink holds up little of it. */
#define MAX_SPAN (1 * MB)

static int ring__map_with(struct ring *ring, int fd, size_t size, int protection)
{
	u8 *base = mmap(NULL, getpagesize() + size, protection, MAP_SHARED, fd, 0);

	if (base == MAP_FAILED)
		return errno;
	*ring = (struct ring){ .control = (void *)base, .data = base + getpagesize(), .size = size };
	return 0;
}

int ring__map(struct ring *ring, int fd, size_t size)
{
	return ring__map_with(ring, fd, size, PROT_READ | PROT_WRITE);
}

/* The kernel overwrites a ring whose tail we cannot move. */
int ring__map_overwritten(struct ring *ring, int fd, size_t size)
{
	return ring__map_with(ring, fd, size, PROT_READ);
}

void ring__unmap(struct ring *ring)
{
	if (ring->control)
		munmap(ring->control, getpagesize() + ring->size);
	outbuf__exit(&ring->wrapped_record);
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

static u64 ring__head(const struct ring *ring)
{
	return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static void ring__copy(const struct ring *ring, u64 position, size_t size, struct outbuf *out)
{
	size_t offset = position & (ring->size - 1), first = min(size, ring->size - offset);

	outbuf__write(out, ring->data + offset, first);
	outbuf__write(out, ring->data, size - first);
}

struct error *ring__drain(struct ring *ring, struct record_sink *sink, u64 *drained)
{
	u64 head = ring__head(ring);

	for (u64 tail = ring->control->data_tail; tail != head;) {
		size_t offset = tail & (ring->size - 1), to_end = ring->size - offset;
		size_t size = ring__span(ring, offset, min(min(head - tail, to_end), MAX_SPAN));
		const void *records = ring->data + offset;

		if (!size) {
			size = ring__record_size(ring, offset);
			if (size <= to_end || size > head - tail)
				return error__new("the kernel's ring holds a damaged record");
			ring->wrapped_record.len = 0;
			ring__copy(ring, tail, size, &ring->wrapped_record);
			records = ring->wrapped_record.data;
		}
		TRY(sink->deliver(sink, records, size));
		tail += size;
		*drained += size;
		__atomic_store_n(&ring->control->data_tail, tail, __ATOMIC_RELEASE);
	}
	return NULL;
}

/* The head counts down, so the copy starts with the newest record, and may end within the oldest. */
static void ring__copy_new_records(struct ring *ring, int fd, struct outbuf *copy)
{
	size_t nr_overwritten;
	u64 head;

	/* What comes during the pause is lost, so the page faults are taken before it. */
	outbuf__repeat(copy, 0, (s64)ring->size);
	copy->len = 0;

	ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1);
	head = ring__head(ring);
	ring__copy(ring, head, min(ring->dumped_head - head, ring->size), copy);
	nr_overwritten = min(head - ring__head(ring), ring->size); /* by a write that had begun already */
	ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 0);

	copy->len = min(copy->len, ring->size - nr_overwritten);
	ring->dumped_head = head;
}

struct error *ring__dump(struct ring *ring, int fd, struct record_sink *sink)
{
	struct outbuf copy __outbuf = {}, records __outbuf = {};
	u32_vec starts __cleanup(vec__exit) = {};
	struct perf_event_header header;
	size_t end = 0;

	ring__copy_new_records(ring, fd, &copy);
	for (; copy.len - end >= sizeof(header); end += header.size) {
		memcpy(&header, copy.data + end, sizeof(header));
		if (header.size < sizeof(header) || header.size > copy.len - end)
			break;
		vec__push(&starts, end);
	}
	for (; starts.nr; end = starts.at[--starts.nr])
		outbuf__write(&records, copy.data + vec__last(&starts), end - vec__last(&starts));
	return records.len ? sink->deliver(sink, records.data, records.len) : NULL;
}
