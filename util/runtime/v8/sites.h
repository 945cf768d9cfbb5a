/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an instruction of V8 stands for, in each of its tiers. The interpreter has an offset in a function's
 * bytecode. Baseline code has a table that leads to such offsets. The code of Maglev and TurboFan has source
 * positions of its own, which also tell what was inlined.
 */
#pragma once

#include "util/runtime/v8/scripts.h"

struct v8_site {
	u64 checked_at;
	u64 owner, witness; /* the site is valid for as long as the word at `owner` is `witness` */
	u64 shared; /* the function that has the frame; 0 for other code, such as a regular expression's */
	u64 start;  /* of the instructions */
	bool lacks_line; /* V8 has kept no positions, so the line is the function's first */
	u64_vec lines;	 /* to place in a stack, innermost first */
};

/* Set `heap.layout`, and leave the rest zero. */
struct v8_sites {
	struct v8_heap heap;
	struct v8_scripts scripts;
	struct intmap by_address; /* of an instruction or a bytecode */
	u64 stream_map;		  /* once it is known */
};

void v8_sites__exit(struct v8_sites *sites);

/*
 * The results last until the next call, and are NULL for what cannot be read. `pc` lies within an
 * instruction. `closure` is the frame's, and may have been moved.
 */
const struct v8_site *v8_sites__at_pc(struct v8_sites *sites, struct runtime_stack *stack, u64 pc,
				      u64 closure);
const struct v8_site *v8_sites__at_bytecode(struct v8_sites *sites, struct runtime_stack *stack, u64 bytecode,
					    u32 offset, u64 closure);
