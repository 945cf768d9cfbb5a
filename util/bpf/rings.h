/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading BPF ring buffers.
 *
 * Several CPUs may write to one ring. Each reserves room and then fills it, so a record that is still being
 * written holds back the finished ones behind it. A reader that puts records in time order has to know of
 * that, and bpf_rings__read() tells it.
 *
 * A program should wake the reader only when a ring holds a good deal (BPF_RB_FORCE_WAKEUP), and otherwise
 * pass BPF_RB_NO_WAKEUP: a wakeup costs the traced task far more than a record does.
 */
#pragma once

#include <poll.h>

#include "lib/vec.h"
#include "util/bpf/load.h"

/* No program may send a longer record, with its header. */
#define MAX_BPF_RECORD_SIZE (64 * KB)

/* The positions count bytes from the very first, and do not wrap around with the data. */
struct bpf_ring {
	_Atomic unsigned long *consumed;
	const _Atomic unsigned long *produced;
	const u8 *data; /* its start is mapped again after its end, so that each record is in one piece */
	size_t size;
};

/* Embed it, set `consume`, and leave the rest zero. */
struct bpf_rings {
	/* Gets each record, which lasts only for the call. Rings are numbered as they were added. */
	void (*consume)(struct bpf_rings *rings, size_t index, const void *record, size_t size);

	VEC(struct bpf_ring) all;
	int epoll_fd;
};

/* `size` is the one that the map was loaded with. */
struct error *bpf_rings__add(struct bpf_rings *rings, const struct loaded_bpf *bpf, const char *map,
			     size_t size) __must_check;
void bpf_rings__exit(struct bpf_rings *rings);

/* Readable from the time that a program asks for a wakeup until bpf_rings__clear_wakeups(). */
static inline struct pollfd bpf_rings__pollfd(const struct bpf_rings *rings)
{
	return (struct pollfd){ .fd = rings->all.nr ? rings->epoll_fd : -1, .events = POLLIN };
}

void bpf_rings__clear_wakeups(struct bpf_rings *rings);

enum bpf_ring_state {
	BPF_RING_WAS_EMPTY,
	BPF_RING_WAS_READ, /* and may hold more */
	BPF_RING_WAS_BUSY, /* its first record is still being written */
};

/* Takes the finished records at the front of a ring, but none that is begun meanwhile. */
enum bpf_ring_state bpf_rings__read(struct bpf_rings *rings, size_t index);
