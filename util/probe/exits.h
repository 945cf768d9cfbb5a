/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The instructions at which a function is left.
 *
 * The kernel's return probe replaces the return address on the stack. An exception then finds no handler,
 * and Go cannot move the stack: either ends the program. Ordinary probes on a function's return instructions
 * do no such harm.
 */
#pragma once

#include "util/probe/target.h"

struct function_exit {
	u64 address;
	enum exit_kind {
		EXIT_RETURN,
		EXIT_JUMP,    /* to a place that is not known: a tail call, or only a switch */
		EXIT_RESTART, /* a jump to the function's own start */
	} kind;
};

struct function_exits {
	VEC(struct function_exit) all; /* those of the functions that it ends by calling too */
	bool has_tail_calls;	       /* then the returns may also be those of other calls */
	bool has_unknown_jumps;
};

/* Fills a zeroed struct. */
struct error *probe_target__find_exits(struct probe_target *target, const struct elf_symbol *function,
				       struct function_exits *exits) __must_check;

static inline void function_exits__exit(struct function_exits *exits)
{
	vec__exit(&exits->all);
}

/* A probe within an instruction would change that instruction. */
struct error *probe_target__check_boundary(struct probe_target *target, u64 address) __must_check;
