/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU's time stamp counter, as the timing packets of one ring tell it. */
#pragma once

#include <intel-pt.h>

#include "lib/compiler.h"

struct pt_rates {
	u32 mtc_shift; /* an MTC packet has 8 bits of the crystal's counter, from this one up */
	u32 tsc_per_ctc_numerator, tsc_per_ctc_denominator;
	u8 nominal_ratio; /* of the counter to the bus; 0 if unknown */
};

struct pt_clock {
	const struct pt_rates *rates;
	u64 reference; /* near the time, for the top byte that packets lack; or 0 */
	u64 tsc;
	u8 ratio; /* of the core to the bus */

	u64 anchor, cycles; /* the last exact time, and the core's cycles since */
	u64 crystal_origin, crystal_ticks;
	u32 ctc, ctc_mask; /* the crystal's last count, and which of its bits are known: none before a TMA */
};

/* Takes a TSC, TMA, MTC, CYC or CBR packet. */
void pt_clock__apply(struct pt_clock *clock, const struct pt_packet *packet);
