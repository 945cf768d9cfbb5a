// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/rings.h"

#ifdef HAVE_LIBBPF

#include <bpf/libbpf.h>
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

/* libbpf reads for as long as records keep coming, unless this fails. */
static int bpf_rings__pass_on(void *context, void *record, size_t size)
{
	struct bpf_rings *rings = context;

	rings->consume(rings, rings->reading, record, size);
	rings->nr_bytes_read += size;
	return rings->nr_bytes_read < rings->all.at[rings->reading].size ? 0 : -EAGAIN;
}

struct error *bpf_rings__add(struct bpf_rings *rings, const struct loaded_bpf *bpf, const char *map,
			     size_t size)
{
	struct bpf_ring ring = { .fd = loaded_bpf__map_fd(bpf, map), .size = size };

	ring.reader = ring_buffer__new(ring.fd, bpf_rings__pass_on, rings, NULL);
	if (!ring.reader)
		return error__from_errno(errno, "cannot map the BPF program's ring");
	if (!rings->all.nr)
		rings->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	vec__push(&rings->all, ring);

	/* libbpf's own descriptor is readable whenever a ring is not empty. Only an edge marks a wakeup. */
	if (rings->epoll_fd < 0 ||
	    epoll_ctl(rings->epoll_fd, EPOLL_CTL_ADD, ring.fd, &(struct epoll_event){ EPOLLIN | EPOLLET }))
		return error__from_errno(errno, "cannot wait for the BPF program");
	return NULL;
}

void bpf_rings__exit(struct bpf_rings *rings)
{
	vec__for_each(ring, &rings->all)
		ring_buffer__free(ring->reader);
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

	if (poll(&(struct pollfd){ .fd = ring->fd, .events = POLLIN }, 1, 0) <= 0)
		return BPF_RING_WAS_EMPTY;
	rings->reading = index;
	rings->nr_bytes_read = 0;
	return ring_buffer__consume(ring->reader) ? BPF_RING_WAS_READ : BPF_RING_WAS_BUSY;
}

#endif
