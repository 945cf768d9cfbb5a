/* SPDX-License-Identifier: GPL-2.0 */
/* The code that a trace runs through, as straight runs of instructions. libipt decodes each run once. */
#pragma once

#include <intel-pt.h>

#include "util/machine/maps.h"

#define BLOCK_MAX_INSNS 32

/* What a trace has to say of a block's last instruction. */
enum block_end {
	END_ONWARD,	 /* nothing: it is no branch */
	END_DIRECT,	 /* nothing: it has its target in it */
	END_CONDITIONAL, /* a bit */
	END_RETURN,	 /* a bit, or a target */
	END_INDIRECT,	 /* a target */
};

struct block {
	const u8 *bytes;
	s32 displacement; /* of the target, from the block's end */
	u16 size;
	u16 flags; /* enum branch_flag */
	u8 end;
	u8 nr;
	bool writes_trace; /* it ends in PTWRITE */
	u8 lengths[BLOCK_MAX_INSNS];
};

struct object_blocks;

struct pt_code {
	VEC(struct object_blocks) objects; /* by id */
	struct pt_insn_decoder *decoders[ptem_64bit + 1];
	u8 traces[ptem_64bit + 1][32];
	struct cursor offered; /* the bytes that the decoders see */
};

/* It starts zeroed, and must not move. */
void pt_code__exit(struct pt_code *code);

/* The block that starts at an address; NULL if the bytes are not to be had, or are no instruction. */
const struct block *pt_code__block(struct pt_code *code, const struct map *map, u64 address,
				   enum pt_exec_mode mode);
