/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs the calls and the returns among one thread's traced branches. A zeroed stack is empty. */
#pragma once

#include "lib/vec.h"

struct work_done {
	u64 nr_branches, nr_instructions, nr_cycles;
};

/* Code in a function, or at a bare address if `symbol` is 0. */
struct code_place {
	u64 symbol; /* its row */
	u64 address;
};

struct traced_branch {
	u64 id; /* of its sample's row */
	u64 time;
	u32 flags; /* enum branch_flag */
	u8 size;   /* of the instruction; 0 if unknown */
	struct code_place from, to;
	u64 nr_instructions, nr_cycles; /* since the branch before */
};

enum call_flag {
	CALL_WAS_UNSEEN = 1, /* the function was running already when the trace began */
	RETURN_WAS_UNSEEN = 2,
};

struct traced_call {
	u64 id, parent_id; /* 0 until one is needed */
	u64 path, parent_path;
	u64 symbol;
	u64 return_address;
	u64 call_time, return_time;
	u64 call_sample, return_sample;
	struct work_done work; /* while it is on the stack, what the thread had done before it */
	u32 flags;
	bool is_gap; /* the time in which the thread was not traced */
};

/* Embed it in the state of whoever keeps the tables. */
struct call_tables {
	/* The id of the path that goes on from `parent`, which is 0 for the root. */
	u64 (*path)(struct call_tables *tables, u64 parent, struct code_place place);
	void (*add)(struct call_tables *tables, const struct traced_call *call, void *owner);
	u64 nr_calls;
};

struct call_stack {
	VEC(struct traced_call) calls;
	struct work_done work;
	u64 last_time;
	void *owner;
};

void call_stack__take(struct call_stack *stack, const struct traced_branch *branch,
		      struct call_tables *tables);

/* Ends the calls that have not returned. */
void call_stack__flush(struct call_stack *stack, struct call_tables *tables);
