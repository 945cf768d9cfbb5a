// SPDX-License-Identifier: GPL-2.0
#ifdef HAVE_LIBIPT
#include "util/auxtrace/pt/clock.h"

#define TSC_BITS 56

static void pt_clock__set(struct pt_clock *clock, u64 tsc)
{
	clock->tsc = clock->anchor = tsc;
	clock->cycles = 0;
}

static void pt_clock__apply_tsc(struct pt_clock *clock, u64 low)
{
	s64 distance = (s64)((low - clock->reference) << (64 - TSC_BITS)) >> (64 - TSC_BITS);

	pt_clock__set(clock, clock->reference >> (TSC_BITS - 1) ? clock->reference + distance : low);
	clock->ctc_mask = 0;
}

static void pt_clock__apply_mtc(struct pt_clock *clock, u8 payload)
{
	const struct pt_rates *rates = clock->rates;
	u32 ctc = (u32)payload << rates->mtc_shift, mask = BIT(rates->mtc_shift + 8) - 1;

	if (!clock->ctc_mask || !rates->tsc_per_ctc_denominator)
		return;
	clock->crystal_ticks += (ctc - clock->ctc) & mask & clock->ctc_mask;
	clock->ctc = ctc;
	clock->ctc_mask = mask;
	pt_clock__set(clock, clock->crystal_origin + clock->crystal_ticks * rates->tsc_per_ctc_numerator /
							     rates->tsc_per_ctc_denominator);
}

void pt_clock__apply(struct pt_clock *clock, const struct pt_packet *packet)
{
	switch (packet->type) {
	case ppt_tsc:
		pt_clock__apply_tsc(clock, packet->payload.tsc.tsc);
		break;
	case ppt_tma:
		clock->crystal_origin = clock->anchor - packet->payload.tma.fc;
		clock->crystal_ticks = 0;
		clock->ctc = packet->payload.tma.ctc;
		clock->ctc_mask = clock->anchor ? UINT16_MAX : 0;
		break;
	case ppt_mtc:
		pt_clock__apply_mtc(clock, packet->payload.mtc.ctc);
		break;
	case ppt_cbr:
		pt_clock__set(clock, clock->tsc);
		clock->ratio = packet->payload.cbr.ratio;
		break;
	default:
		clock->cycles += packet->payload.cyc.value;
		if (clock->ratio && clock->anchor)
			clock->tsc =
				clock->anchor + clock->cycles * clock->rates->nominal_ratio / clock->ratio;
	}
}
#endif
