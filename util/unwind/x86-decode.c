// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/x86-decode.h"

#define OPERAND_SIZE_PREFIX 0x66
#define REX_W 8
#define REX_R 4
#define REX_X 2
#define REX_B 1

/*
 * What follows each opcode. 'm' is a ModRM byte. 'b', 'w' and 'd' are immediates of 1, 2 and 4 bytes, 'z' is
 * one of 2 or 4, and 'v' one of up to 8. 'B' and 'Z' have a ModRM byte first. 'a' is an address, 'e' the
 * operands of enter, 't' those of the group that has test, and 'p' marks a prefix.
 */
static const char operands[2][256 + 1] = {
	"mmmmbz..mmmmbz.."
	"mmmmbz..mmmmbz.."
	"mmmmbzp.mmmmbzp."
	"mmmmbzp.mmmmbzp."
	"pppppppppppppppp"
	"................"
	"...mppppzZbB...."
	"bbbbbbbbbbbbbbbb"
	"BZBBmmmmmmmmmmmm"
	"................"
	"aaaa....bz......"
	"bbbbbbbbvvvvvvvv"
	"BBw...BZe.w..b.."
	"mmmm....mmmmmmmm"
	"bbbbbbbbdd.b...."
	"p.pp..tt......mm",

	"mmmm.........m.B"
	"mmmmmmmmmmmmmmmm"
	"mmmm....mmmmmmmm"
	"........m.B....."
	"mmmmmmmmmmmmmmmm"
	"mmmmmmmmmmmmmmmm"
	"mmmmmmmmmmmmmmmm"
	"BBBBmmm.mmmmmmmm"
	"dddddddddddddddd"
	"mmmmmmmmmmmmmmmm"
	"...mBm.....mBmmm"
	"mmmmmmmmmmBmmmmm"
	"mmBmBBBm........"
	"mmmmmmmmmmmmmmmm"
	"mmmmmmmmmmmmmmmm"
	"mmmmmmmmmmmmmmmm",
};

static s64 cursor__immediate(struct cursor *in, size_t size)
{
	return size == 1 ? (s8)cursor__u8(in) :
	       size == 2 ? (s16)cursor__u16(in) :
	       size == 4 ? (s32)cursor__u32(in) :
			   (s64)cursor__u64(in);
}

static void x86_instruction__read_modrm(struct x86_instruction *insn, struct cursor *in)
{
	u8 modrm = cursor__u8(in), mode = modrm >> 6, base = modrm & 7;
	bool has_sib = mode != 3 && base == X86_RSP, has_index = false;

	if (has_sib) {
		u8 sib = cursor__u8(in);

		base = sib & 7;
		has_index = (sib >> 3 & 7) != X86_RSP || (insn->rex & REX_X);
	}
	insn->reg = (modrm >> 3 & 7) | (insn->rex & REX_R ? 8 : 0);
	insn->rm = has_index ? X86_NO_BASE : base | (insn->rex & REX_B ? 8 : 0);
	insn->is_memory = mode != 3;
	if (!mode && base == X86_RBP)
		insn->rm = has_sib ? X86_NO_BASE : X86_RIP;
	if (mode == 1 || mode == 2 || (!mode && base == X86_RBP))
		insn->displacement = (s32)cursor__immediate(in, mode == 1 ? 1 : 4);
}

/* Reads what is left of the opcode, and returns what follows it. */
static char x86_instruction__read_opcode(struct x86_instruction *insn, struct cursor *in, u8 first)
{
	u8 table = 1, last;

	insn->opcode = first;
	if (first == 0x0f) {
		last = cursor__u8(in);
		insn->opcode = X86_TWO_BYTES + last;
		cursor__skip(in, last == 0x38 || last == 0x3a);
		return operands[1][last];
	}
	if (first != 0xc4 && first != 0xc5 && first != 0x62)
		return operands[0][first];

	/* VEX of two or three bytes, or EVEX of four. */
	if (first != 0xc5)
		table = cursor__u8(in) & 7;
	cursor__skip(in, first == 0x62 ? 2 : 1);
	last = cursor__u8(in);
	insn->opcode = X86_OTHER_TABLE + last;
	return table == 1 ? operands[1][last] : table == 3 ? 'B' : 'm';
}

bool x86_instruction__read(struct x86_instruction *insn, struct cursor *in)
{
	size_t usual_size = 4, size = 0;
	char form;
	u8 byte;

	*insn = (struct x86_instruction){};
	while (operands[0][byte = cursor__u8(in)] == 'p') {
		insn->rex = (byte & 0xf0) == 0x40 ? byte : 0;
		usual_size = byte == OPERAND_SIZE_PREFIX ? 2 : usual_size;
	}
	usual_size = insn->rex & REX_W ? 4 : usual_size;

	form = x86_instruction__read_opcode(insn, in, byte);
	if (strchr("mBZt", form))
		x86_instruction__read_modrm(insn, in);
	else
		insn->rm = (byte & 7) | (insn->rex & REX_B ? 8 : 0);
	if (form == 't' && (insn->reg & 7) < 2)
		form = byte & 1 ? 'z' : 'b';

	if (form == 'b' || form == 'B')
		size = 1;
	else if (form == 'w' || form == 'e')
		size = 2;
	else if (form == 'a' || (form == 'v' && (insn->rex & REX_W)))
		size = 8;
	else if (strchr("dzZv", form))
		size = form == 'd' ? 4 : usual_size;
	insn->immediate = size ? cursor__immediate(in, size) : 0;
	cursor__skip(in, form == 'e');
	return !in->overrun;
}
