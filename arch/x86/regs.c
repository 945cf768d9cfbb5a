// SPDX-License-Identifier: GPL-2.0
#include <elf.h>

#include "arch/arch.h"

#define NONE NO_DWARF_REG

/* The kernel does not sample DS, ES, FS and GS in 64-bit mode. */
#define DATA_SEGMENT_REGS 0xf000

static const struct arch_reg regs_64[] = {
	{ "AX", 0 },	{ "BX", 3 },	{ "CX", 2 },	{ "DX", 1 },	   { "SI", 4 },	   { "DI", 5 },
	{ "BP", 6 },	{ "SP", 7 },	{ "IP", 16 },	{ "FLAGS", NONE }, { "CS", NONE }, { "SS", NONE },
	{ "DS", NONE }, { "ES", NONE }, { "FS", NONE }, { "GS", NONE },	   { "R8", 8 },	   { "R9", 9 },
	{ "R10", 10 },	{ "R11", 11 },	{ "R12", 12 },	{ "R13", 13 },	   { "R14", 14 },  { "R15", 15 },
};

static const struct arch_reg regs_32[] = {
	{ "AX", 0 },	{ "BX", 3 },	{ "CX", 1 },	{ "DX", 2 },	   { "SI", 6 },	   { "DI", 7 },
	{ "BP", 5 },	{ "SP", 4 },	{ "IP", 8 },	{ "FLAGS", NONE }, { "CS", NONE }, { "SS", NONE },
	{ "DS", NONE }, { "ES", NONE }, { "FS", NONE }, { "GS", NONE },
};

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.elf_machine = EM_X86_64,
	.word_size = 8,
	.regs = regs_64,
	.nr_regs = ARRAY_SIZE(regs_64),
	.unwind_regs = (BIT(ARRAY_SIZE(regs_64)) - 1) & ~DATA_SEGMENT_REGS,
	.pc = 16,
	.sp = 7,
	.fp = 6,
	.link = NONE,
	.callee_saved = BIT(3) | BIT(6) | BIT(12) | BIT(13) | BIT(14) | BIT(15),
	.code_address_mask = UINT64_MAX,
	.compat = &arch_i386,
};

const struct arch arch_i386 = {
	.name = "i686",
	.elf_machine = EM_386,
	.word_size = 4,
	.regs = regs_32,
	.nr_regs = ARRAY_SIZE(regs_32),
	.unwind_regs = (BIT(ARRAY_SIZE(regs_32)) - 1) & ~DATA_SEGMENT_REGS,
	.pc = 8,
	.sp = 4,
	.fp = 5,
	.link = NONE,
	.callee_saved = BIT(3) | BIT(5) | BIT(6) | BIT(7),
	.code_address_mask = UINT32_MAX,
};
