/* SPDX-License-Identifier: GPL-2.0 */
/* What an unwinder knows of one frame: registers, by their DWARF numbers, and the stack dump. */
#pragma once

#include "util/unwind/unwind.h"

struct unwind_state {
	const struct arch *arch;
	u64 regs[ARCH_MAX_DWARF_REGS];
	u64 known; /* a bit for each register */

	const u8 *dump;
	u64 dump_start;
	u32 dump_size;
};

/* Starts at the sampled user registers. Returns false if they lack the pc or the stack pointer. */
bool unwind_state__init(struct unwind_state *state, const struct arch *arch, const struct sample *sample);

static inline bool unwind_state__get(const struct unwind_state *state, u64 reg, u64 *value)
{
	if (reg >= ARCH_MAX_DWARF_REGS || !(state->known & BIT(reg)))
		return false;
	*value = state->regs[reg];
	return true;
}

static inline void unwind_state__set(struct unwind_state *state, unsigned int reg, u64 value)
{
	state->regs[reg] = value;
	state->known |= BIT(reg);
}

/* Sums wrap around at the size of an address. */
static inline u64 unwind_state__wrap(const struct unwind_state *state, u64 value)
{
	return state->arch->word_size == sizeof(u64) ? value : (u32)value;
}

/* One word of the dump. */
static inline bool unwind_state__load(const struct unwind_state *state, u64 address, u64 *value)
{
	u64 offset = address - state->dump_start;
	u32 narrow;

	if (offset >= state->dump_size || state->dump_size - offset < state->arch->word_size)
		return false;
	if (likely(state->arch->word_size == sizeof(u64))) {
		*value = load_u64(state->dump + offset, 0);
	} else {
		memcpy(&narrow, state->dump + offset, sizeof(narrow));
		*value = narrow;
	}
	return true;
}
