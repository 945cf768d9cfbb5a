/* SPDX-License-Identifier: GPL-2.0 */
/* The packets of one ring, read through a small window, across the pieces that the recorder cut. */
#pragma once

#include <intel-pt.h>

#include "util/auxtrace/queue.h"

#define PT_WINDOW_SIZE (32 * KB)

enum packet_status {
	PACKET_READ,
	PACKET_NONE, /* for now: the queue is empty */
	PACKET_GAP,  /* after this and the next, reading goes on at a PSB */
	PACKET_BAD,
};

/* Set `queue`, and leave the rest zero. */
struct pt_packets {
	struct aux_queue *queue;
	struct pt_packet_decoder *decoder;
	u8 *window;
	size_t next, size;
	u64 position; /* of the window in the trace */
	u64 reference;
	bool is_in_sync;
	bool expects_psb;      /* the owner sets it for a trace that is whole, and so starts with one */
	struct error *failure; /* why nothing could be read; the owner takes it */
};

/* `fd` is that of the queues. */
enum packet_status pt_packets__next(struct pt_packets *packets, int fd, struct pt_packet *packet);
void pt_packets__exit(struct pt_packets *packets);

/* Expands a compressed address against the one before, which it replaces. 0 if the packet has none. */
u64 pt_packet__address(const struct pt_packet *packet, u64 *last);
