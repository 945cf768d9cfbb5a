// SPDX-License-Identifier: GPL-2.0
/* report -D: the packets of Intel PT, one to a line, wherever they stand. */
#include "util/ui/dump/record.h"

#ifdef HAVE_LIBIPT
#include <intel-pt.h>

#define BYTES_PER_LINE 16

/* A packet's line also takes the padding after it, up to this many bytes in all. */
#define PADDED_SIZE 8

static void print_bits(const struct pt_packet_tnt *tnt, struct outbuf *out)
{
	outbuf__puts(out, "TNT ");
	for (u32 bit = tnt->bit_size; bit--;)
		outbuf__putc(out, tnt->payload & BIT(bit) ? 'T' : 'N');
	outbuf__printf(out, " (%u)", tnt->bit_size);
}

static void print_address(const char *name, const struct pt_packet_ip *address, struct outbuf *out)
{
	if (address->ipc == pt_ipc_suppressed)
		outbuf__printf(out, "%s no ip", name);
	else
		outbuf__printf(out, "%s 0x%" PRIx64, name, address->ip);
}

/* The interrupt flag is newer than libipt's packets, so it comes from the byte. */
static void print_mode(const struct pt_packet_mode *mode, u8 byte, struct outbuf *out)
{
	if (mode->leaf == pt_mol_tsx)
		outbuf__printf(out, "MODE.TSX TXAbort:%u InTX:%u", mode->bits.tsx.abrt, mode->bits.tsx.intx);
	else
		outbuf__printf(out, "MODE.Exec IF:%u %u", byte >> 2 & 1,
			       mode->bits.exec.csl ? 64 :
			       mode->bits.exec.csd ? 32 :
						     16);
}

static void print_event(const struct pt_packet *packet, const u8 *bytes, struct outbuf *out)
{
	const typeof(packet->payload) *is = &packet->payload;

	if (packet->type == ppt_ptw)
		outbuf__printf(out, "PTWRITE 0x%" PRIx64 " IP:%u", is->ptw.payload, is->ptw.ip);
	else if (packet->type == ppt_exstop)
		outbuf__printf(out, "EXSTOP IP:%u", is->exstop.ip);
	else if (packet->type == ppt_mwait)
		outbuf__printf(out, "MWAIT 0x%" PRIx64 " Hints 0x%x Extensions 0x%x",
			       is->mwait.hints | (u64)is->mwait.ext << 32, is->mwait.hints & 0xff,
			       is->mwait.ext & 3);
	else if (packet->type == ppt_pwre)
		outbuf__printf(out, "PWRE 0x%x HW:%u CState:%u Sub-CState:%u", bytes[2] | bytes[3] << 8,
			       is->pwre.hw, is->pwre.state, is->pwre.sub_state);
	else if (packet->type == ppt_pwrx)
		outbuf__printf(out, "PWRX 0x%x Last CState:%u Deepest CState:%u Wake Reason 0x%x",
			       bytes[2] | bytes[3] << 8, is->pwrx.last, is->pwrx.deepest, bytes[3] & 0xf);
	else if (packet->type == ppt_pip)
		outbuf__printf(out, "PIP 0x%" PRIx64 " (NR=%u)", is->pip.cr3 >> 5, is->pip.nr);
	else if (packet->type == ppt_vmcs)
		outbuf__printf(out, "VMCS 0x%" PRIx64, is->vmcs.base >> 12);
	else
		outbuf__printf(out, "MNT 0x%" PRIx64, is->mnt.payload);
}

static void print_packet(const struct pt_packet *packet, const u8 *bytes, struct outbuf *out)
{
	static const char *const names[] = {
		[ppt_invalid] = "Bad packet!",
		[ppt_pad] = "PAD",
		[ppt_psb] = "PSB",
		[ppt_psbend] = "PSBEND",
		[ppt_fup] = "FUP",
		[ppt_tip] = "TIP",
		[ppt_tip_pge] = "TIP.PGE",
		[ppt_tip_pgd] = "TIP.PGD",
		[ppt_stop] = "TraceSTOP",
		[ppt_ovf] = "OVF",
	};
	const char *name = packet->type < ARRAY_SIZE(names) ? names[packet->type] : NULL;
	const typeof(packet->payload) *is = &packet->payload;

	if (packet->type >= ppt_fup && packet->type <= ppt_tip_pgd)
		print_address(name, &is->ip, out);
	else if (name)
		outbuf__puts(out, name);
	else if (packet->type == ppt_tnt_8 || packet->type == ppt_tnt_64)
		print_bits(&is->tnt, out);
	else if (packet->type == ppt_mode)
		print_mode(&is->mode, bytes[1], out);
	else if (packet->type == ppt_tsc)
		outbuf__printf(out, "TSC 0x%" PRIx64, is->tsc.tsc);
	else if (packet->type == ppt_tma)
		outbuf__printf(out, "TMA CTC 0x%x FC 0x%x", is->tma.ctc, is->tma.fc);
	else if (packet->type == ppt_mtc)
		outbuf__printf(out, "MTC 0x%x", is->mtc.ctc);
	else if (packet->type == ppt_cyc)
		outbuf__printf(out, "CYC 0x%" PRIx64, is->cyc.value);
	else if (packet->type == ppt_cbr)
		outbuf__printf(out, "CBR 0x%x", is->cbr.ratio);
	else
		print_event(packet, bytes, out);
}

bool intel_pt__dump(const u8 *bytes, size_t size, struct outbuf *out)
{
	struct pt_config config = { .size = sizeof(config), .begin = (u8 *)bytes, .end = (u8 *)bytes + size };
	struct pt_packet_decoder *decoder = pt_pkt_alloc_decoder(&config);

	if (!decoder)
		return false;
	outbuf__printf(out, ".\n. ... Intel Processor Trace data: size %zu bytes\n", size);
	for (size_t at = 0, len; at < size; at += len) {
		struct pt_packet packet;

		if (pt_pkt_sync_set(decoder, at) < 0 || pt_pkt_next(decoder, &packet, sizeof(packet)) <= 0)
			packet = (struct pt_packet){ .type = ppt_invalid, .size = 1 };
		for (len = packet.size;
		     packet.type != ppt_invalid && len < PADDED_SIZE && at + len < size && !bytes[at + len];)
			len++;

		outbuf__printf(out, ".  %08zx: ", at);
		for (size_t i = 0; i < len; i++)
			outbuf__printf(out, " %02x", bytes[at + i]);
		outbuf__repeat(out, ' ', 3 * (BYTES_PER_LINE - (s64)len) + 1);
		print_packet(&packet, bytes + at, out);
		outbuf__putc(out, '\n');
	}
	pt_pkt_free_decoder(decoder);
	return true;
}
#else
bool intel_pt__dump(const u8 *bytes __maybe_unused, size_t size __maybe_unused,
		    struct outbuf *out __maybe_unused)
{
	return false;
}
#endif
