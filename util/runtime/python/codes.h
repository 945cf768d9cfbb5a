/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The code objects of one process: each has the bytecode, the name and the lines of a function.
 *
 * Python frees code, and puts other code at the same address. So what is known of one is checked against the
 * process whenever it has not been for a few milliseconds.
 */
#pragma once

#include "util/runtime/python/layout.h"
#include "util/runtime/python/lines.h"

/* What tells it from any code that takes its place. The addresses of its parts are often used again too. */
struct python_code_identity {
	u64 name, file, line_table, bytecode, size, first_line;
	u64 name_hash, file_hash, line_table_size;
};

struct python_code {
	u64 address;
	struct python_code_identity identity;
	u64 checked_at;
	u64 replaced_at; /* when it was found in the place of other code; or 0 */
	u64 function;	 /* from runtime_functions__intern() */
	u64 frame_size;	 /* on the thread's stack of Python frames */
	bool is_generator;
	python_lines lines;
};

/* Set `layout`, and leave the rest zero. */
struct python_codes {
	const struct python_layout *layout;
	u64 type; /* the address of PyCode_Type, once it is known */
	VEC(struct python_code *) all;
	VEC(struct python_code *) by_bytecode; /* sorted, and without overlaps */
	struct intmap by_address;
	size_t nr_table_bytes; /* that have been read for their lines */
};

/* A full table takes no more codes until it has been cleared. */
bool python_codes__are_full(const struct python_codes *codes);

/* Leaves it empty, and ready for use. */
void python_codes__clear(struct python_codes *codes);

/* NULL if no code object lies there. The results last until the table is cleared. */
struct python_code *python_codes__at(struct python_codes *codes, struct runtime_stack *stack, u64 address);

/* The code that the frame at this address has now; or NULL. */
struct python_code *python_codes__of_frame(struct python_codes *codes, struct runtime_stack *stack,
					   u64 frame);

/* The known code that the interpreter would be running, if this were its instruction pointer; or NULL. */
struct python_code *python_codes__around(struct python_codes *codes, struct runtime_stack *stack,
					 u64 pointer);

/* The same, but it searches the memory before the pointer for code that is not known yet. */
struct python_code *python_codes__discover(struct python_codes *codes, struct runtime_stack *stack,
					   u64 pointer);

static inline bool python_code__holds(const struct python_code *code, u64 pointer)
{
	return pointer - code->identity.bytecode <= code->identity.size && !(pointer & 1);
}

static inline s32 python_code__line(const struct python_code *code, u64 instruction)
{
	return python_lines__find(&code->lines, instruction - code->identity.bytecode);
}
