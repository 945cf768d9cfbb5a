/* SPDX-License-Identifier: GPL-2.0 */
/* Machine code as text, from capstone or from an objdump, and what that text says about control flow. */
#pragma once

#include <gelf.h>

#include "lib/arena.h"
#include "util/annotate/config.h"
#include "util/symbol/object.h"

#define NO_INSTRUCTION UINT32_MAX

enum flow { FLOW_ONWARD, FLOW_JUMP, FLOW_CALL, FLOW_RETURN };

/* The text is escaped. */
struct instruction {
	u32 start, size;      /* in bytes, from the start of the symbol */
	const char *mnemonic; /* with its prefixes */
	const char *operands; /* without the target of a direct jump or call */

	enum flow flow;
	enum { REFERS_TO_NOTHING, REFERS_TO_CODE, REFERS_TO_DATA } refers;
	u64 referred;			   /* an address */
	u32 relative_at, relative_len;	   /* the part of `operands` that stands for the data's address */
	const char *referred_name;	   /* "symbol+0x10"; or NULL */
	const struct symbol *callee;	   /* the function that a call or a tail call goes to; or NULL */
	u32 target;			   /* the instruction that a jump within the symbol goes to */
	u32 nr_jumps_in;		   /* how many have this one as their target */
	const struct source_chain *source; /* or NULL */
};

/* Set the members of the first group. */
struct code {
	GElf_Ehdr header; /* of the object, whose machine it is for */
	const u8 *bytes;
	u32 size;
	u64 address;
	bool is_as_it_ran;     /* the kernel's code, from kcore: its addresses are those of the recording */
	bool wants_first_only; /* the rest of the bytes may end within an instruction */

	VEC(struct instruction) instructions; /* by address; they cover every byte */
	u32 nr_undecoded;		      /* bytes that are no known instruction */
	struct arena text;
};

/*
 * Sets the header, the bytes and the address for an offset. Set `size` or `wants_first_only` before. Returns
 * how many bytes follow; 0 if none are known.
 */
size_t code__locate(struct code *code, struct object *object, u64 start);

/* Fills in each instruction, up to its `relative_len`. */
struct error *code__disassemble(struct code *code, const struct annotate_config *config) __must_check;
void code__exit(struct code *code);

/* The instruction that holds a byte; NO_INSTRUCTION for one outside the code. */
u32 code__find(const struct code *code, u64 start);

/* The rest is for the two disassemblers. */

static inline bool code__is_x86(const struct code *code)
{
	return code->header.e_machine == EM_X86_64 || code->header.e_machine == EM_386;
}

/* Appends the instruction at `start`, which ends the one before it. */
void code__add(struct code *code, u32 start, const char *text);

/* False if capstone is not there, or does not know the machine or the style. */
bool code__run_capstone(struct code *code, const char *style);

struct error *code__run_objdump(struct code *code, const char *program, const char *style) __must_check;
