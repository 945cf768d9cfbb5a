/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows one ring's trace through the program's code. A trace records only what the code does not determine,
 * such as whether a conditional branch was taken. So each function here walks the code up to the instruction
 * that its packet is about. If that fails it emits an error, and the ip is unknown until the trace gives one.
 */
#pragma once

#include "util/auxtrace/pt/code.h"
#include "util/auxtrace/synth.h"

/* As deep as the processor's own, by which it compresses returns. */
#define RETURN_STACK_SIZE 64

struct pt_flow {
	struct synth_context context;
	struct pt_code *code;
	struct map_memo last_map;
	enum pt_exec_mode mode;
	u32 tx_flag;
	bool is_duplicate; /* an earlier snapshot had this part, so nothing is emitted */

	u64 ip;		   /* the next instruction; 0 while it is not known */
	bool is_beginning; /* the trace begins there, and no sample has said so yet */
	bool awaits_psb;   /* the trace contradicts the code, so its addresses are not trusted */
	u64 bits;	   /* of branches that come after an indirect one whose target is yet to come */
	u8 nr_bits;

	u64 returns[RETURN_STACK_SIZE];
	u8 top, nr_returns;

	/*
	 * Instruction samples. Progress counts instructions, and for a period of time keeps up with the
	 * clock.
	 */
	u64 period, progress, next_due;
	u64 nr_unsampled;
	const struct object *lacking_object; /* of the last error, while `lacks_code` */
	bool lacks_code;		     /* nothing has been followed since code was last found missing */
};

void pt_flow__begin(struct pt_flow *flow, u64 ip);

/* A TNT packet, whose oldest bit is its highest. */
void pt_flow__take_bits(struct pt_flow *flow, u64 bits, u8 nr);

/* The next branch that needs a target goes there, and on in `mode`. */
void pt_flow__jump(struct pt_flow *flow, u64 target, enum pt_exec_mode mode);

/* The next branch leaves what is traced. `target` may be 0. */
void pt_flow__end(struct pt_flow *flow, u64 target);

/* Execution has come to `ip`, and has not run it yet. */
void pt_flow__reach(struct pt_flow *flow, u64 ip);

/* Something other than the instruction at flow->ip takes control away. */
void pt_flow__take_async_branch(struct pt_flow *flow, u64 target, u32 flags);

/* Runs up to and including the next PTWRITE, and returns its address or 0. */
u64 pt_flow__pass_ptwrite(struct pt_flow *flow);

/* Both forget the ip and the return stack. The second also emits an error. */
void pt_flow__reset(struct pt_flow *flow);
void pt_flow__fail(struct pt_flow *flow, enum trace_error code);
