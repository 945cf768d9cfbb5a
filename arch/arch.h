/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between processors. Every architecture is always compiled in, and the recording's
 * architecture selects one. Registers have two numberings: perf's, in samples, and DWARF's.
 */
#pragma once

#include "lib/compiler.h"

/* The unwinder tracks the DWARF registers below this number. */
#define ARCH_MAX_DWARF_REGS 33

#define NO_DWARF_REG (-1)

struct arch_reg {
	const char *name;
	s8 dwarf;
};

struct arch {
	const char *name; /* as uname prints it */
	u16 elf_machine;
	u8 word_size;

	const struct arch_reg *regs; /* by perf's number */
	u8 nr_regs;
	u64 unwind_regs; /* the sample_regs_user of a DWARF recording */

	/* DWARF numbers. `pc` is only a place to keep it, where DWARF gives it no number. */
	s8 pc, sp, fp;
	s8 link; /* holds the return address on entry; NO_DWARF_REG where a call pushes it */
	u64 callee_saved;

	u64 code_address_mask; /* clears what is not address in a return address, such as a signature */

	/* The instructions that return from a signal handler, where they come without usable CFI. */
	const struct signal_trampoline {
		const u8 *code;
		u8 code_size;
		u16 regs_offset; /* from sp to the interrupted registers, which are in perf's order */
	} * signal_trampoline;

	const struct arch *compat; /* the 32-bit architecture that this one also runs, or NULL */
};

extern const struct arch arch_x86_64, arch_i386, arch_arm64;

/* These return NULL for an architecture that we have no tables for. */
const struct arch *arch__by_name(const char *uname_machine);
const struct arch *arch__by_elf_machine(u16 elf_machine);
const struct arch *arch__of_host(void);
