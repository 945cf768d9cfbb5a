/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rules for x86-64 code that has no unwind tables, such as musl.
 *
 * A function has to undo its frame before it returns. So we follow its instructions from the pc to any
 * return, and keep track of what they do to the stack. That needs no symbols, and is right in a prologue, in
 * an epilogue and in code without a frame. It finds nothing for a function that never returns.
 */
#pragma once

#include "util/unwind/rules.h"

struct inferred_row {
	struct operand cfa;
	struct operand restores[ARCH_MAX_DWARF_REGS];
	u8 nr_restores;
};

/* `offset` is that of an instruction. `follows_call`: it is a return address. */
bool inferred_row__find(struct inferred_row *row, struct object *object, u64 offset, bool follows_call);

/* Whether the bytes before the offset can be a call. */
bool x86_code__follows_call(struct object *object, u64 offset);
