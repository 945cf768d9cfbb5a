// SPDX-License-Identifier: GPL-2.0
#include <elf.h>

#include "arch/arch.h"

#define X(n)              \
	{                 \
		"x" #n, n \
	}

static const struct arch_reg regs[] = {
	X(0),  X(1),  X(2),  X(3),  X(4),  X(5),  X(6),	 X(7),	X(8),	      X(9),	    X(10),
	X(11), X(12), X(13), X(14), X(15), X(16), X(17), X(18), X(19),	      X(20),	    X(21),
	X(22), X(23), X(24), X(25), X(26), X(27), X(28), X(29), { "lr", 30 }, { "sp", 31 }, { "pc", 32 },
};

/* mov x8, #__NR_rt_sigreturn; svc #0 */
static const u8 sigreturn_code[] = { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 };

static const struct signal_trampoline sigreturn = {
	.code = sigreturn_code,
	.code_size = sizeof(sigreturn_code),
	/* A siginfo_t, the ucontext up to its mcontext, and the fault address. */
	.regs_offset = 128 + 176 + 8,
};

const struct arch arch_arm64 = {
	.name = "aarch64",
	.elf_machine = EM_AARCH64,
	.word_size = 8,
	.regs = regs,
	.nr_regs = ARRAY_SIZE(regs),
	.unwind_regs = BIT(ARRAY_SIZE(regs)) - 1,
	.pc = 32,
	.sp = 31,
	.fp = 29,
	.link = 30,
	.callee_saved = BIT(31) - BIT(19), /* x19 to x30 */
	.code_address_mask = BIT(48) - 1,  /* pointer authentication signs the bits above */
	.signal_trampoline = &sigreturn,
};
