/* SPDX-License-Identifier: GPL-2.0 */
/* Splits an x86-64 instruction into its fields, as volume 2 of Intel's manual lays them out. */
#pragma once

#include "lib/cursor.h"

/* Added to an opcode that follows the byte 0F, and to one in any later table or with a vector prefix. */
#define X86_TWO_BYTES 0x100
#define X86_OTHER_TABLE 0x200

/* As instructions number them. */
enum { X86_RBX = 3, X86_RSP, X86_RBP, X86_NR_REGS = 16, X86_NO_BASE, X86_RIP };

struct x86_instruction {
	u16 opcode;
	u8 rex;
	u8 reg;		/* of the ModRM byte; for some opcodes, its low three bits choose the operation */
	u8 rm;		/* a register, or the base of an address that has no index */
	bool is_memory; /* which of the two */
	s32 displacement;
	s64 immediate;
};

/* Advances past the instruction. False if the bytes run out. */
bool x86_instruction__read(struct x86_instruction *insn, struct cursor *in);
