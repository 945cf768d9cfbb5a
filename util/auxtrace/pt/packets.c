// SPDX-License-Identifier: GPL-2.0
#ifdef HAVE_LIBIPT
#include "util/auxtrace/pt/packets.h"

#define PSB_BYTES "\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202"
#define PSB_SIZE (sizeof(PSB_BYTES) - 1)

/* Keeps the unread bytes, which are less than a packet, unless a gap follows them. */
static enum packet_status pt_packets__refill(struct pt_packets *packets, int fd)
{
	size_t kept = packets->size - packets->next;
	struct pt_config config = { .size = sizeof(config) };
	struct aux_bytes got;

	if (!packets->queue->pieces.nr)
		return PACKET_NONE;
	packets->window = packets->window ?: xmalloc(PT_WINDOW_SIZE);
	memmove(packets->window, packets->window + packets->next, kept);
	packets->failure =
		aux_queue__read(packets->queue, fd, packets->window + kept, PT_WINDOW_SIZE - kept, &got);
	if (packets->failure)
		return PACKET_NONE;

	packets->next = got.follows_gap ? kept : 0;
	packets->size = kept + got.size;
	packets->position = got.position - kept;
	packets->reference = got.reference;
	packets->is_in_sync &= !got.follows_gap;

	config.begin = packets->window;
	config.end = packets->window + packets->size;
	pt_pkt_free_decoder(packets->decoder);
	packets->decoder = pt_pkt_alloc_decoder(&config);
	if (!packets->decoder)
		alloc__fail(sizeof(config));
	pt_pkt_sync_set(packets->decoder, packets->next);
	return got.follows_gap ? PACKET_GAP : PACKET_READ;
}

static bool pt_packets__seek_psb(struct pt_packets *packets)
{
	size_t left = packets->size - packets->next;
	const u8 *psb = left ? memmem(packets->window + packets->next, left, PSB_BYTES, PSB_SIZE) : NULL;

	packets->next = psb ? (size_t)(psb - packets->window) : packets->size - min(left, PSB_SIZE - 1);
	packets->is_in_sync = psb && !pt_pkt_sync_set(packets->decoder, packets->next);
	return packets->is_in_sync;
}

static bool pt_packets__starts_badly(struct pt_packets *packets)
{
	while (packets->next < packets->size && !packets->window[packets->next])
		packets->next++;
	if (packets->next == packets->size)
		return false;
	packets->expects_psb = false;
	return memcmp(packets->window + packets->next, PSB_BYTES,
		      min(packets->size - packets->next, PSB_SIZE)) != 0;
}

enum packet_status pt_packets__next(struct pt_packets *packets, int fd, struct pt_packet *packet)
{
	enum packet_status status = PACKET_READ;

	for (; status == PACKET_READ; status = pt_packets__refill(packets, fd)) {
		int size;

		if (unlikely(packets->expects_psb) && pt_packets__starts_badly(packets))
			return PACKET_BAD;
		if (unlikely(!packets->is_in_sync) && !pt_packets__seek_psb(packets))
			continue;
		size = pt_pkt_next(packets->decoder, packet, sizeof(*packet));
		if (likely(size > 0)) {
			packets->next += size;
			return PACKET_READ;
		}
		if (size != -pte_eos || packets->size - packets->next >= PSB_SIZE) {
			packets->next += packets->next < packets->size;
			packets->is_in_sync = false;
			return PACKET_BAD;
		}
	}
	return status;
}

void pt_packets__exit(struct pt_packets *packets)
{
	pt_pkt_free_decoder(packets->decoder);
	free(packets->window);
	error__delete(packets->failure);
}

u64 pt_packet__address(const struct pt_packet *packet, u64 *last)
{
	u64 bits = packet->payload.ip.ip;

	switch (packet->payload.ip.ipc) {
	case pt_ipc_update_16:
		return *last = ALIGN_DOWN(*last, BIT(16)) | bits;
	case pt_ipc_update_32:
		return *last = ALIGN_DOWN(*last, BIT(32)) | bits;
	case pt_ipc_update_48:
		return *last = ALIGN_DOWN(*last, BIT(48)) | bits;
	case pt_ipc_sext_48:
		return *last = (u64)((s64)(bits << 16) >> 16);
	case pt_ipc_full:
		return *last = bits;
	default:
		return 0;
	}
}
#endif
