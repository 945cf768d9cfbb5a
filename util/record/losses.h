/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a full ring has dropped. Lost samples make a profile thinner. Lost *side-band* records, those of tasks
 * and mappings, make its names wrong from then on. So the two are counted apart, and after the second kind
 * the tasks are read from /proc again.
 *
 * From Linux 6.0 on, each event counts its own losses. Where the event that tracks tasks takes samples too,
 * what it has lost beyond all the samples that were due must have been side-band.
 */
#pragma once

#include "lib/error.h"

struct capture;

/* Starts zeroed. */
struct losses {
	u64 nr_samples;	  /* once the capture has stopped; both are 0 before Linux 6.0 */
	u64 nr_side_band; /* so far */
	bool has_overflowed;

	bool is_pending;
	u64 nr_of_tracker; /* all that it had lost at the last recovery */
	u64 next_recovery;
};

/* Call after each drain. If a ring has run full, it tells the sink what was lost, and how the tasks are now.
 */
struct error *capture__recover(struct capture *capture) __must_check;

/* Call once the events are off. */
struct error *capture__count_losses(struct capture *capture) __must_check;
