/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What branch records tell of a function's instructions: how often each jumps, and how fast its block runs.
 */
#pragma once

#include "util/annotate/disassemble.h"
#include "util/hist/branch-stats.h"

struct instruction_branches {
	u64 nr_runs, nr_taken;	  /* of the blocks that hold it, and of those that it ends */
	double percent_predicted; /* below 0 if unknown */

	/* Of the blocks that it ends, and whose cycles were counted. */
	u64 nr_timed, cycles, nr_instructions;
};

typedef VEC(struct instruction_branches) instruction_branches_vec;

/* Gives an item for each instruction, or none if no block lies in the code. `start` is its offset. */
void code__count_branches(const struct code *code, const struct object *object, u64 start,
			  const struct branch_stats *stats, instruction_branches_vec *counted);

/*
 * " # taken 75.0%, predicted 98.0%, 3.0 cycles, IPC 0.67", as far as it is known, for an instruction that
 * jumps.
 */
void instruction_branches__print(const struct instruction_branches *branches, struct outbuf *out);

/* "1.25  [ 80.0%]": the IPC of a function's blocks, and how much of its code they cover. False if unknown. */
bool symbol__print_ipc(struct object *object, const struct symbol *symbol, const struct branch_stats *stats,
		       struct outbuf *out);
