/* SPDX-License-Identifier: GPL-2.0 */
/* What the packets of one ring mean, as chapter "Intel Processor Trace" of Intel's manual has it. */
#pragma once

#include "util/auxtrace/pt/clock.h"
#include "util/auxtrace/pt/flow.h"
#include "util/auxtrace/pt/packets.h"

/* What the rings of a recording share. */
struct pt_setup {
	struct pt_rates rates;
	struct time_conv time_conv;
	bool is_timed, has_branches;
	bool is_partial;  /* snapshots or samples: gaps are no loss, and pieces may overlap */
	bool counts_time; /* the period of instruction samples is one of ticks */
};

/* Identifies a point of the trace in a way that overlapping snapshots agree on. */
struct pt_position {
	u64 psb_tsc, bytes_since;
};

struct pt_ring {
	const struct pt_setup *setup;
	struct pt_packets packets;
	struct pt_clock clock;
	struct pt_flow flow;

	u64 last_address;
	enum pt_exec_mode next_mode; /* from the next target on */
	struct pt_packet bound; /* what the next FUP gives the address of; ppt_invalid for an interrupt */
	u32 async_flags;	/* the flags of an interrupt or abort whose target comes next, or 0 */

	bool is_ready;	 /* it is in the decoder's heap */
	bool is_drained; /* nothing whole is left in the window */
	bool has_time, changes_transaction;
	bool is_in_psb;
	u64 psb_position, psb_ip;
	u8 emitted_ratio;
	struct pt_position here, delivered;
};

static inline bool pt_ring__has_data(const struct pt_ring *ring)
{
	return ring->packets.queue->pieces.nr || !ring->is_drained;
}

/* Decodes until the ring's time is past `limit`, or its queue is empty. */
struct error *pt_ring__run(struct pt_ring *ring, int fd, u64 limit) __must_check;
