// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/rings.h"

#ifdef HAVE_LIBBPF

#include <errno.h>
#include <linux/bpf.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

/* Writers look at the reader's position for each record, and each change of it costs them a cache miss. */
#define RELEASES_PER_RING 64

/* From the map's second page on: the writers' position, the data, and as much of it again as a record can
 * take. */
static size_t bpf_ring__read_only_size(const struct bpf_ring *ring)
{
	return getpagesize() + ring->size + min(ring->size, (size_t)MAX_BPF_RECORD_SIZE);
}

/* The kernel fills in all the page tables at once, and a fork would copy them. */
static void *map_pages(int fd, size_t size, int protection, off_t offset)
{
	void *pages = mmap(NULL, size, protection, MAP_SHARED, fd, offset);

	if (pages == MAP_FAILED)
		return NULL;
	madvise(pages, size, MADV_DONTFORK);
	return pages;
}

struct error *bpf_rings__add(struct bpf_rings *rings, const struct loaded_bpf *bpf, const char *map,
			     size_t size)
{
	int fd = loaded_bpf__map_fd(bpf, map);
	struct bpf_ring *ring;

	if (!rings->all.nr)
		rings->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	ring = vec__add(&rings->all);
	ring->size = size;

	/* The descriptor is readable whenever the ring is not empty. Only an edge marks a wakeup. */
	if (rings->epoll_fd < 0 ||
	    epoll_ctl(rings->epoll_fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){ EPOLLIN | EPOLLET }))
		return error__from_errno(errno, "cannot wait for the BPF program");

	ring->consumed = map_pages(fd, getpagesize(), PROT_READ | PROT_WRITE, 0);
	if (ring->consumed)
		ring->produced = map_pages(fd, bpf_ring__read_only_size(ring), PROT_READ, getpagesize());
	if (!ring->produced)
		return error__from_errno(errno, "cannot map the BPF program's ring");
	ring->data = (const u8 *)ring->produced + getpagesize();
	return NULL;
}

void bpf_rings__exit(struct bpf_rings *rings)
{
	vec__for_each(ring, &rings->all) {
		if (ring->consumed)
			munmap((void *)ring->consumed, getpagesize());
		if (ring->produced)
			munmap((void *)ring->produced, bpf_ring__read_only_size(ring));
	}
	if (rings->all.nr && rings->epoll_fd >= 0)
		close(rings->epoll_fd);
	vec__exit(&rings->all);
}

void bpf_rings__clear_wakeups(struct bpf_rings *rings)
{
	struct epoll_event *edges __free = xcalloc(rings->all.nr, sizeof(*edges));

	if (rings->all.nr)
		epoll_wait(rings->epoll_fd, edges, (int)rings->all.nr, 0);
}

enum bpf_ring_state bpf_rings__read(struct bpf_rings *rings, size_t index)
{
	const struct bpf_ring *ring = &rings->all.at[index];
	const unsigned long start = atomic_load_explicit(ring->consumed, memory_order_relaxed),
			    end = atomic_load_explicit(ring->produced, memory_order_acquire);
	unsigned long next = start, released = start;

	while (next != end) {
		const u8 *record = ring->data + (next & (ring->size - 1));
		u32 header = atomic_load_explicit((const _Atomic u32 *)record, memory_order_acquire);
		u32 size = header & ~BPF_RINGBUF_DISCARD_BIT;

		if (header & BPF_RINGBUF_BUSY_BIT)
			break;
		if (!(header & BPF_RINGBUF_DISCARD_BIT))
			rings->consume(rings, index, record + BPF_RINGBUF_HDR_SZ, size);
		next += ALIGN_UP(BPF_RINGBUF_HDR_SZ + size, sizeof(u64));
		if (next - released >= ring->size / RELEASES_PER_RING) {
			released = next;
			atomic_store_explicit(ring->consumed, next, memory_order_release);
		}
	}
	if (next == start)
		return start == end ? BPF_RING_WAS_EMPTY : BPF_RING_WAS_BUSY;
	atomic_store_explicit(ring->consumed, next, memory_order_release);
	return BPF_RING_WAS_READ;
}

#endif
