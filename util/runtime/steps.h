/* SPDX-License-Identifier: GPL-2.0 */
/* For a runtime that steps over the frames of its generated code itself, on x86-64. */
#pragma once

#include "util/unwind/walk.h"

/* DWARF's numbers. */
enum { X86_64_RAX = 0, X86_64_RBX = 3, X86_64_RDI = 5, X86_64_R9 = 9, X86_64_R12 = 12, X86_64_R13 = 13 };

/* These yield 0 for what is not known. */
static inline u64 walk__reg(const struct walk *walk, u32 reg)
{
	u64 value = 0;

	unwind_state__get(&walk->state, reg, &value);
	return value;
}

static inline u64 walk__word(const struct walk *walk, u64 base, s64 index)
{
	u64 value = 0;

	unwind_state__load(&walk->state, base + index * sizeof(u64), &value);
	return value;
}

static inline u64 walk__pc(const struct walk *walk)
{
	return walk__reg(walk, walk->state.arch->pc);
}

static inline u64 walk__sp(const struct walk *walk)
{
	return walk__reg(walk, walk->state.arch->sp);
}

static inline u64 walk__fp(const struct walk *walk)
{
	return walk__reg(walk, walk->state.arch->fp);
}

/* Whether the frame pointer leads to a return address in the dump. */
static inline bool walk__has_frame_pointer(const struct walk *walk)
{
	return walk__fp(walk) >= walk__sp(walk) && walk__word(walk, walk__fp(walk), 1);
}

/* Generated code saves no other registers for its caller. */
static inline enum stack_end walk__return_to(struct walk *walk, u64 pc, u64 sp, u64 fp)
{
	struct unwind_state *state = &walk->state;

	state->known = 0;
	unwind_state__set(state, state->arch->pc, pc);
	unwind_state__set(state, state->arch->sp, sp);
	unwind_state__set(state, state->arch->fp, fp);
	return pc ? STEPPED : STACK_BAD_FRAME;
}

static inline enum stack_end walk__leave_by_frame_pointer(struct walk *walk)
{
	u64 fp = walk__fp(walk);

	if (!walk__has_frame_pointer(walk))
		return fp < walk__sp(walk) ? STACK_BAD_FRAME : STACK_DUMP_TOO_SHORT;
	return walk__return_to(walk, walk__word(walk, fp, 1), fp + 2 * sizeof(u64), walk__word(walk, fp, 0));
}
