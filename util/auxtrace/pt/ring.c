// SPDX-License-Identifier: GPL-2.0
#ifdef HAVE_LIBIPT
#include "util/auxtrace/pt/ring.h"

/* An estimate may run ahead of the next exact time by a little. More than this, and it was damage. */
#define MAX_OVERSHOOT_NS NSEC_PER_MSEC

#define INTERRUPT_FLAGS (BRANCH_CALL | BRANCH_ASYNC | BRANCH_INTERRUPT)

static void pt_ring__emit(struct pt_ring *ring, enum synth_config config, u64 ip, u32 head, u64 payload)
{
	if (!ring->flow.is_duplicate)
		synth__raw(&ring->flow.context, config, ip, head, payload);
}

static void pt_ring__emit_ratio(struct pt_ring *ring, u64 ip)
{
	const struct time_conv *conv = &ring->setup->time_conv;
	u8 ratio = ring->clock.ratio, nominal = ring->setup->rates.nominal_ratio;
	u64 bus_khz = 0;

	if (ratio == ring->emitted_ratio)
		return;
	if (conv->mult && nominal)
		bus_khz = (NSEC_PER_SEC << conv->shift) / conv->mult / nominal / 1000;
	ring->emitted_ratio = ratio;
	pt_ring__emit(ring, SYNTH_CBR, ip, ratio | nominal << 16, ratio * bus_khz);
}

static void pt_ring__keep_time(struct pt_ring *ring, const struct pt_packet *packet)
{
	struct pt_flow *flow = &ring->flow;
	u64 time;

	ring->clock.reference = ring->packets.reference;
	pt_clock__apply(&ring->clock, packet);
	if (packet->type == ppt_cyc)
		ring->flow.context.now.nr_cycles += packet->payload.cyc.value;
	if (packet->type == ppt_tsc && ring->is_in_psb)
		ring->here.psb_tsc = ring->clock.tsc;
	if (!ring->setup->is_timed || !ring->clock.tsc)
		return;

	time = time_conv__to_time(&ring->setup->time_conv, ring->clock.tsc);
	if (time > flow->context.time ||
	    (flow->context.time - time > MAX_OVERSHOOT_NS && !flow->is_duplicate))
		flow->context.time = time;
	if (!ring->setup->counts_time)
		return;
	if (!ring->has_time)
		flow->next_due = ring->clock.tsc + flow->period;
	ring->has_time = true;
	flow->progress = max(flow->progress, ring->clock.tsc);
}

static void pt_ring__forget_pending(struct pt_ring *ring)
{
	ring->bound.type = ppt_invalid;
	ring->async_flags = 0;
	ring->is_in_psb = false;
}

static void pt_ring__begin_psb(struct pt_ring *ring, const struct pt_packet *packet)
{
	pt_ring__forget_pending(ring);
	ring->is_in_psb = true;
	ring->psb_position = ring->packets.position + ring->packets.next - packet->size;
	ring->psb_ip = ring->last_address = ring->here.psb_tsc = 0;
}

/* A PSB without an address says that nothing is being traced. */
static void pt_ring__end_psb(struct pt_ring *ring)
{
	struct pt_flow *flow = &ring->flow;

	ring->is_in_psb = false;
	flow->awaits_psb = !ring->setup->has_branches;
	flow->mode = ring->next_mode;
	if (flow->ip != ring->psb_ip || flow->nr_bits)
		pt_flow__begin(flow, ring->psb_ip);
	pt_ring__emit(ring, SYNTH_PSB, ring->psb_ip, 0, ring->psb_position);
	pt_ring__emit_ratio(ring, ring->psb_ip);
}

static void pt_ring__change_transaction(struct pt_ring *ring, struct pt_packet_mode_tsx tsx, u64 ip)
{
	ring->flow.tx_flag = tsx.intx ? BRANCH_IN_TX : 0;
	if (tsx.abrt)
		ring->async_flags = BRANCH_TX_ABORT;
	if (!ring->flow.is_duplicate && (tsx.abrt || ring->changes_transaction))
		synth__transaction(&ring->flow.context, ip,
				   tsx.abrt ? BRANCH_TAKEN | BRANCH_TX_ABORT : ring->flow.tx_flag);
}

static void pt_ring__on_fup(struct pt_ring *ring, u64 ip)
{
	const struct pt_packet *bound = &ring->bound;

	if (ring->is_in_psb) {
		ring->psb_ip = ip;
		if (ring->flow.ip)
			pt_flow__reach(&ring->flow, ip);
		return;
	}
	if (ring->flow.ip || bound->type != ppt_exstop)
		pt_flow__reach(&ring->flow, ip);
	if (bound->type == ppt_invalid)
		ring->async_flags = INTERRUPT_FLAGS;
	else if (bound->type == ppt_mode)
		pt_ring__change_transaction(ring, bound->payload.mode.bits.tsx, ip);
	else if (bound->type == ppt_exstop)
		pt_ring__emit(ring, SYNTH_EXSTOP, ip, true, 0);
	else if (bound->type == ppt_ptw)
		pt_ring__emit(ring, SYNTH_PTWRITE, pt_flow__pass_ptwrite(&ring->flow) ?: ip, true,
			      bound->payload.ptw.payload);
	ring->bound.type = ppt_invalid;
}

static void pt_ring__on_target(struct pt_ring *ring, enum pt_packet_type type, u64 target)
{
	struct pt_flow *flow = &ring->flow;

	if (type == ppt_tip_pge)
		pt_flow__begin(flow, target);
	else if (ring->async_flags && type == ppt_tip)
		pt_flow__take_async_branch(flow, target, ring->async_flags);
	else if (ring->async_flags)
		pt_flow__take_async_branch(flow, target,
					   (ring->async_flags & ~(BRANCH_CALL | BRANCH_INTERRUPT)) |
						   BRANCH_TRACE_END);
	else if (type == ppt_tip)
		pt_flow__jump(flow, target, ring->next_mode);
	else
		pt_flow__end(flow, target);
	flow->mode = ring->next_mode;
	pt_ring__forget_pending(ring);
}

static void pt_ring__on_mode(struct pt_ring *ring, const struct pt_packet *packet)
{
	const struct pt_packet_mode *mode = &packet->payload.mode;

	if (mode->leaf == pt_mol_exec) {
		ring->next_mode = pt_get_exec_mode(&mode->bits.exec) ?: ptem_64bit;
		return;
	}
	ring->changes_transaction = mode->bits.tsx.intx != !!ring->flow.tx_flag;
	if (ring->is_in_psb || !ring->flow.ip)
		ring->flow.tx_flag = mode->bits.tsx.intx ? BRANCH_IN_TX : 0;
	if (!ring->is_in_psb)
		ring->bound = *packet;
}

/* The packets that report something other than the flow of control. */
static void pt_ring__on_event(struct pt_ring *ring, const struct pt_packet *packet)
{
	const typeof(packet->payload) *is = &packet->payload;
	u64 ip = ring->flow.ip;

	if ((packet->type == ppt_ptw && is->ptw.ip) || (packet->type == ppt_exstop && is->exstop.ip))
		ring->bound = *packet;
	else if (packet->type == ppt_ptw)
		pt_ring__emit(ring, SYNTH_PTWRITE, pt_flow__pass_ptwrite(&ring->flow), false,
			      is->ptw.payload);
	else if (packet->type == ppt_exstop)
		pt_ring__emit(ring, SYNTH_EXSTOP, ip, false, 0);
	else if (packet->type == ppt_mwait)
		pt_ring__emit(ring, SYNTH_MWAIT, ip, 0, is->mwait.hints | (u64)is->mwait.ext << 32);
	else if (packet->type == ppt_pwre)
		pt_ring__emit(ring, SYNTH_PWRE, ip, 0,
			      is->pwre.hw << 7 | is->pwre.sub_state << 8 | is->pwre.state << 12);
	else if (packet->type == ppt_pwrx)
		pt_ring__emit(ring, SYNTH_PWRX, ip, 0,
			      is->pwrx.deepest | is->pwrx.last << 4 | is->pwrx.interrupt << 8 |
				      is->pwrx.store << 10 | is->pwrx.autonomous << 11);
	else if (packet->type == ppt_stop)
		pt_flow__reset(&ring->flow);
}

static void pt_ring__on_packet(struct pt_ring *ring, const struct pt_packet *packet)
{
	switch (packet->type) {
	case ppt_tnt_8:
	case ppt_tnt_64:
		pt_flow__take_bits(&ring->flow, packet->payload.tnt.payload, packet->payload.tnt.bit_size);
		break;
	case ppt_tip:
	case ppt_tip_pge:
	case ppt_tip_pgd:
		pt_ring__on_target(ring, packet->type, pt_packet__address(packet, &ring->last_address));
		break;
	case ppt_fup:
		pt_ring__on_fup(ring, pt_packet__address(packet, &ring->last_address));
		break;
	case ppt_tsc:
	case ppt_tma:
	case ppt_mtc:
	case ppt_cyc:
		pt_ring__keep_time(ring, packet);
		break;
	case ppt_cbr:
		pt_ring__keep_time(ring, packet);
		if (!ring->is_in_psb)
			pt_ring__emit_ratio(ring, ring->flow.ip);
		break;
	case ppt_psb:
		pt_ring__begin_psb(ring, packet);
		break;
	case ppt_psbend:
		pt_ring__end_psb(ring);
		break;
	case ppt_mode:
		pt_ring__on_mode(ring, packet);
		break;
	case ppt_ovf:
		pt_flow__fail(&ring->flow, TRACE_OVERFLOW);
		pt_ring__forget_pending(ring);
		ring->bound = *packet;
		break;
	default:
		pt_ring__on_event(ring, packet);
	}
}

/* Snapshots may overlap. What was delivered from an earlier one is decoded again, but not emitted. */
static void pt_ring__detect_duplicate(struct pt_ring *ring, const struct pt_packet *packet)
{
	const struct pt_position *delivered = &ring->delivered;
	struct pt_position *here = &ring->here;

	here->bytes_since = packet->type == ppt_psb ? 0 : here->bytes_since + packet->size;
	if (ring->is_in_psb && packet->type != ppt_psbend)
		return;
	if (packet->type == ppt_psb || packet->type == ppt_pad || !here->psb_tsc)
		return;
	ring->flow.is_duplicate =
		here->psb_tsc < delivered->psb_tsc ||
		(here->psb_tsc == delivered->psb_tsc && here->bytes_since <= delivered->bytes_since);
	if (!ring->flow.is_duplicate)
		ring->delivered = *here;
}

static void pt_ring__on_break(struct pt_ring *ring, enum packet_status status)
{
	ring->flow.is_duplicate = false;
	if (status == PACKET_BAD || !ring->setup->is_partial)
		pt_flow__fail(&ring->flow, status == PACKET_BAD ? TRACE_BAD_PACKET : TRACE_LOST);
	pt_flow__reset(&ring->flow);
	pt_ring__forget_pending(ring);
	ring->flow.context.task->returns.nr = 0;
	ring->flow.is_duplicate = status == PACKET_GAP && ring->delivered.psb_tsc;
}

struct error *pt_ring__run(struct pt_ring *ring, int fd, u64 limit)
{
	struct synth_context *context = &ring->flow.context;
	u64 task_time = context->time;
	struct pt_packet packet;

	synth_context__find_task(context);
	while (context->time <= limit && !context->events->failure) {
		enum packet_status status = pt_packets__next(&ring->packets, fd, &packet);

		ring->is_drained = status == PACKET_NONE;
		if (ring->is_drained)
			return take(ring->packets.failure);
		if (unlikely(context->time != task_time)) {
			synth_context__find_task(context);
			task_time = context->time;
		}
		if (unlikely(status != PACKET_READ)) {
			pt_ring__on_break(ring, status);
			continue;
		}
		if (ring->setup->is_partial)
			pt_ring__detect_duplicate(ring, &packet);
		pt_ring__on_packet(ring, &packet);
	}
	return take(context->events->failure);
}
#endif
