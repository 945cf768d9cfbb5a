/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How to get from a frame to its caller's. A rule is made once for each location, from libdw's CFI
 * row, and serves every process that maps the object, and every thread that unwinds.
 */
#pragma once

#include <pthread.h>

#include "lib/arena.h"
#include "util/unwind/cfi-tables.h"
#include "util/unwind/expression.h"

enum rule_kind {
	RULE_CFI,
	RULE_SIGNAL_CFI,    /* its caller was interrupted, and did not call */
	RULE_SIGNAL_RETURN, /* the same, in the architecture's own trampoline */
	RULE_PLT,	    /* a stub that its linker left without CFI */
	RULE_OUTERMOST,
	RULE_FIBER_START,    /* a return address that makecontext() has planted, which is the outermost */
	RULE_SWITCHES_STACK, /* its caller is on another stack, to which only the frame pointer leads */
	RULE_NO_CFI,
	RULE_NO_OBJECT,
};

/* A value, or the address of one: a base register or the CFA plus an offset, or an expression. */
struct operand {
	u8 target; /* the register that gets it */
	u8 base;
	bool is_address;
	s32 offset;
	const struct expression *expression;
};

#define BASE_CFA 0xff

/* All that nearly every rule says about the pc, the stack pointer and the frame pointer. */
struct shortcut {
	enum __attribute__((packed)) { NO_SHORTCUT, CFA_FROM_SP, CFA_FROM_FP, OUTERMOST } kind;
	s16 return_slot; /* from the CFA */
	s16 fp_slot;	 /* 0 if the frame pointer is left alone */
	s32 cfa_offset;
};

struct rule {
	u8 kind;
	u8 return_reg;
	u8 nr_restores;
	struct shortcut shortcut;
	const struct arch *arch;

	/*
	 * For RULE_NO_CFI: what the instructions say, where the location is a pc, and where it is in a call.
	 */
	const struct rule *inferred_for_pc, *inferred_for_call;

	struct operand cfa;
	struct operand restores[];
};

struct stored_rule;

/* The rules that any thread has made, and the tables that they come from. A zeroed store is empty. */
struct rule_store {
	pthread_mutex_t lock;
	struct cfi_cache tables;
	VEC(struct stored_rule) by_offset;
	VEC(const struct rule *) distinct; /* most locations have one of a few hundred rules */
	struct hashidx offset_index, distinct_index;
	struct arena arena;
};

void rule_store__exit(struct rule_store *store);

/* One thread's rules, for the locations of one table of frames. It may start zeroed. */
struct rules {
	VEC(const struct rule *) by_location;
	struct rule_store *shared; /* or NULL, to use its own */
	struct rule_store own;
};

const struct rule *rules__make(struct rules *rules, const struct arch *arch, const struct frames *frames,
			       u32 location);

static inline const struct rule *rules__find(struct rules *rules, const struct arch *arch,
					     const struct frames *frames, u32 location)
{
	if (likely(location < rules->by_location.nr && rules->by_location.at[location]))
		return rules->by_location.at[location];
	return rules__make(rules, arch, frames, location);
}

void rules__exit(struct rules *rules);
