/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a C frame of the interpreter was running, from its own variables.
 *
 * _PyEval_EvalFrameDefault() keeps a pointer to its Python frame, and one to its next instruction. A sample
 * has both, among the frame's registers or on the stack, so they are exact however late it is read. Which
 * *places* hold them is up to the compiler, and a stripped build does not say. So each value is tried, and
 * the places that have proved right most often are believed first.
 */
#pragma once

#include "util/runtime/python/callers.h"

/* The first places are the registers, by their DWARF numbers. The words from the stack pointer up follow. */
#define NR_REGISTER_PLACES 16
#define NR_PLACES (NR_REGISTER_PLACES + 112)

struct python_locals {
	u64 values[NR_PLACES]; /* 0 where there is none */
};

struct place_votes {
	u32 of[NR_PLACES];
	u32 total;
};

/* Starts zeroed. */
struct python_places {
	struct place_votes frame, instruction;
};

/* Before the stack's words can be added, the caller's frame has to show where they end. */
void python_locals__init(struct python_locals *locals, const struct unwind_state *state);
void python_locals__add_stack(struct python_locals *locals, const struct unwind_state *dump, u64 sp,
			      u64 size);

bool python_locals__have(const struct python_locals *locals, u64 value);

/* Takes a value out, wherever it is. */
void python_locals__drop(struct python_locals *locals, u64 value);

struct python_search {
	struct python_places *places;
	struct python_codes *codes;
	const struct python_callers *callers;
	struct runtime_stack *stack;
	const struct python_locals *locals;
};

enum python_finding { FOUND_NOTHING, FOUND_GUESS, FOUND_EXACTLY };

enum python_finding python_search__run(const struct python_search *search, struct python_frame *frame);
