/* SPDX-License-Identifier: GPL-2.0 */
/* The part of syscalls.bpf.c that sends reports, to rings or to events. */
#pragma once

#include "util/trace/copies.h"
#include "util/trace/kernel-types.h"

extern const volatile struct bpf_settings settings;

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} entries SEC(".maps"), exits SEC(".maps"), notes SEC(".maps");

/* perf sets their sizes. They are not in a map of maps, where each would take a grace period to store. */
struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
} ring0 SEC(".maps"), ring1 SEC(".maps"), ring2 SEC(".maps"), ring3 SEC(".maps"), ring4 SEC(".maps"),
	ring5 SEC(".maps"), ring6 SEC(".maps"), ring7 SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, MAX_BPF_RINGS);
	__type(key, __u32);
	__type(value, __u32);
} ring_losses SEC(".maps");

/* The bytes that a CPU has sent since it last woke perf. If an interrupt spoils the count, a wakeup only
 * moves. */
struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} unannounced SEC(".maps");

static __always_inline void *ring_at(__u32 index)
{
	switch (index) {
	/* clang-format off */
	case 1: return &ring1;
	case 2: return &ring2;
	case 3: return &ring3;
	case 4: return &ring4;
	case 5: return &ring5;
	case 6: return &ring6;
	case 7: return &ring7;
		/* clang-format on */
	}
	return &ring0;
}

static __always_inline void send_by_ring(struct report_header *stamp, __u64 size)
{
	__u32 cpu = bpf_get_smp_processor_id(), index = settings.nr_rings == 1 ? 0 : cpu % settings.nr_rings;
	__u32 *nr_lost = bpf_map_lookup_elem(&ring_losses, &(__u32){ index });
	__u32 *nr_bytes = bpf_map_lookup_elem(&unannounced, &(__u32){ 0 });
	__u64 wakeup = BPF_RB_NO_WAKEUP;

	if (!nr_lost || !nr_bytes)
		return;
	*nr_bytes += BPF_RINGBUF_HDR_SZ + size;
	if (*nr_bytes >= settings.wakeup_size) {
		*nr_bytes = 0;
		wakeup = BPF_RB_FORCE_WAKEUP;
	}
	stamp->cpu = cpu;
	stamp->nr_lost = *nr_lost;
	stamp->time = bpf_ktime_get_ns();
	if (bpf_ringbuf_output(ring_at(index), stamp, size, wakeup))
		__sync_fetch_and_add(nr_lost, 1);
}

/* `size` bytes of raw data follow the stamp. */
static __always_inline void send(void *context, enum report_event event, struct report_header *stamp,
				 __u64 size)
{
	void *events = event == REPORT_ENTRY ? (void *)&entries : event == REPORT_EXIT ? &exits : &notes;

	stamp->event = event;
	if (settings.nr_rings)
		send_by_ring(stamp, sizeof(*stamp) + size);
	else
		bpf_perf_event_output(context, events, BPF_F_CURRENT_CPU, stamp + 1, size);
}

/* Notes are rare, and each copy of send() takes the verifier time. */
static __noinline void send_note(void *context, struct report_header *stamp, __u64 size)
{
	send(context, REPORT_NOTE, stamp, size);
}
