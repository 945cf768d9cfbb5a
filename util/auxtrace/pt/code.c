// SPDX-License-Identifier: GPL-2.0
#ifdef HAVE_LIBIPT
#include "util/auxtrace/pt/code.h"

#include "util/auxtrace/auxtrace.h"

#define PROBE_ADDRESS 0x1000

struct object_blocks {
	struct object *object;
	struct intmap by_mode[ptem_64bit + 1]; /* and then by offset */
};

static int pt_code__read(u8 *to, size_t size, const struct pt_asid *asid __maybe_unused, u64 address,
			 void *context)
{
	struct cursor in = ((struct pt_code *)context)->offered;

	cursor__skip(&in, address - PROBE_ADDRESS);
	size = min(size, cursor__left(&in));
	cursor__copy(&in, to, size);
	return size ? (int)size : -pte_nomap;
}

/* libipt decodes instructions only along a trace. This one starts at PROBE_ADDRESS, and says no more. */
static struct pt_insn_decoder *pt_code__new_decoder(struct pt_code *code, enum pt_exec_mode mode)
{
	const struct pt_packet packets[] = {
		{ .type = ppt_psb },
		{ .type = ppt_mode,
		  .payload.mode = { .leaf = pt_mol_exec, .bits.exec = pt_set_exec_mode(mode) } },
		{ .type = ppt_fup, .payload.ip = { pt_ipc_sext_48, PROBE_ADDRESS } },
		{ .type = ppt_psbend },
		{ .type = ppt_tnt_8, .payload.tnt = { .bit_size = 1 } },
	};
	struct pt_config config = { .size = sizeof(config), .begin = code->traces[mode] };
	struct pt_insn_decoder *decoder;
	struct pt_encoder *encoder;

	config.end = config.begin + sizeof(code->traces[mode]);
	encoder = pt_alloc_encoder(&config);
	decoder = pt_insn_alloc_decoder(&config);
	if (!encoder || !decoder)
		alloc__fail(sizeof(config));
	array__for_each(packet, packets)
		pt_enc_next(encoder, packet);
	pt_free_encoder(encoder);
	pt_image_set_callback(pt_insn_get_image(decoder), pt_code__read, code);
	return decoder;
}

static bool pt_code__decode(struct pt_code *code, enum pt_exec_mode mode, struct pt_insn *insn)
{
	struct pt_insn_decoder *decoder = code->decoders[mode] ?: pt_code__new_decoder(code, mode);
	int status = pt_insn_sync_set(decoder, 0);
	struct pt_event event;

	code->decoders[mode] = decoder;
	while (status >= 0 && (status & pts_event_pending))
		status = pt_insn_event(decoder, &event, sizeof(event));

	/*
	 * It fails where the trace does not say how a branch went, but has described the instruction by then.
	 */
	*insn = (struct pt_insn){};
	if (status >= 0)
		pt_insn_next(decoder, insn, sizeof(*insn));
	return insn->iclass != ptic_error && insn->size;
}

static struct cursor insn__from_opcode(const struct pt_insn *insn)
{
	static const u8 prefixes[] = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3 };
	struct cursor in = cursor__over(insn->raw, insn->size);

	while (cursor__left(&in) > 1 && (memchr(prefixes, *in.next, sizeof(prefixes)) ||
					 (insn->mode == ptem_64bit && (*in.next & 0xf0) == 0x40)))
		in.next++;
	return in;
}

/* All that follows the opcode of a relative branch. It is little-endian whichever machine reads it. */
static s32 read_displacement(struct cursor in)
{
	size_t size = min(cursor__left(&in), sizeof(u32));
	u32 value = 0;

	for (size_t i = 0; i < size; i++)
		value = value >> 8 | (u32)cursor__u8(&in) << 24;
	return size ? (s32)value >> (32 - 8 * size) : 0;
}

static u16 far_branch_flags(enum pt_insn_class class, u8 opcode, u8 second)
{
	u16 flags = class == ptic_far_call ? BRANCH_CALL : class == ptic_far_return ? BRANCH_RETURN : 0;

	if (opcode == 0x0f) /* SYSCALL, SYSENTER and their returns; or with 01, a guest's entry or call */
		return flags | (second == 0x01 ? 0 : BRANCH_SYSTEM);
	return flags | ((opcode >= 0xcc && opcode <= 0xcf) || opcode == 0xf1 ? BRANCH_INTERRUPT : 0);
}

static void block__end_with(struct block *block, const struct pt_insn *insn)
{
	struct cursor in = insn__from_opcode(insn);
	u8 opcode = cursor__u8(&in), second = opcode == 0x0f ? cursor__u8(&in) : 0;

	block->flags = BRANCH_TAKEN;
	block->displacement = read_displacement(in);
	switch (insn->iclass) {
	case ptic_call:
		block->flags |= BRANCH_CALL;
		__fallthrough;
	case ptic_jump:
		block->end = opcode == 0xff ? END_INDIRECT : END_DIRECT;
		break;
	case ptic_cond_jump:
		block->flags |= BRANCH_CONDITIONAL;
		block->end = END_CONDITIONAL;
		break;
	case ptic_return:
		block->flags |= BRANCH_RETURN;
		block->end = END_RETURN;
		break;
	case ptic_ptwrite:
		block->flags = 0;
		block->writes_trace = true;
		break;
	default:
		block->flags |= far_branch_flags(insn->iclass, opcode, second);
		block->end = END_INDIRECT;
	}
}

static struct block *pt_code__new_block(struct pt_code *code, struct object *object, u64 offset,
					enum pt_exec_mode mode)
{
	size_t available;
	struct block block = { .bytes = object__bytes(object, offset, &available) };
	struct pt_insn insn;

	if (!block.bytes)
		return NULL;
	code->offered = cursor__over(block.bytes, available);
	while (block.nr < BLOCK_MAX_INSNS && pt_code__decode(code, mode, &insn)) {
		cursor__skip(&code->offered, insn.size);
		block.lengths[block.nr++] = insn.size;
		block.size += insn.size;
		if (insn.iclass != ptic_other) {
			block__end_with(&block, &insn);
			break;
		}
	}
	return block.nr ? xmemdup(&block, sizeof(block)) : NULL;
}

const struct block *pt_code__block(struct pt_code *code, const struct map *map, u64 address,
				   enum pt_exec_mode mode)
{
	struct object_blocks *known = vec__slot(&code->objects, map->object->id);
	u64 offset = map__offset(map, address);
	struct block *block = intmap__find(&known->by_mode[mode], offset);

	if (likely(block))
		return block;
	known->object = known->object ?: object__get(map->object);
	block = pt_code__new_block(code, map->object, offset, mode);
	if (block)
		intmap__set(&known->by_mode[mode], offset, block);
	return block;
}

void pt_code__exit(struct pt_code *code)
{
	vec__for_each(known, &code->objects) {
		array__for_each(blocks, known->by_mode)
			intmap__delete_items(blocks, NULL);
		object__put(known->object);
	}
	vec__exit(&code->objects);
	array__for_each(decoder, code->decoders)
		pt_insn_free_decoder(*decoder);
}
#endif
