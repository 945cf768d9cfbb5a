/* SPDX-License-Identifier: GPL-2.0 */
/* A jitdump: the log in which a JIT notes each function that it compiles, with its time, code and lines. */
#pragma once

#include "lib/arena.h"
#include "lib/cursor.h"
#include "lib/outbuf.h"
#include "lib/vec.h"

struct jit_function {
	const char *name;
	u64 offset, size; /* of its code, within the dump's bytes */
	u64 index;	  /* the JIT's own number for it */
	u64 line_base;	  /* what its lines call the address of its first byte */
	struct cursor lines;
	struct cursor eh_frame; /* may be empty */
	const char *script;	/* V8's file for it, which stands in for names that are garbled; or NULL */
};

/* From `time` on, which is by the JIT's clock, a function lies at `address`. */
struct jit_placement {
	u64 time, address;
	u64 moved_from; /* or 0 for a function that is new */
	u32 function;	/* only for a new one */
};

/* Fill `bytes` with the header and then records, and leave the rest zero. */
struct jit_dump {
	struct outbuf bytes;
	u32 header_size, elf_machine;
	s32 pid; /* in the JIT's own namespace */
	u64 start_time;
	bool counts_cycles;		    /* its times are the CPU's counter, and not CLOCK_MONOTONIC */
	VEC(struct jit_function) functions; /* by offset */
	VEC(struct jit_placement) placements;
	size_t nr_used; /* the bytes up to the end of the last placement */
	bool is_damaged;
	struct arena arena;
};

/* Whether it ends in "/jit-PID.dump". A JIT maps that file as code, so that recordings name it. */
bool path__is_jit_dump(const char *path);

/* A torn last record is no damage, since the JIT may still be writing. */
void jit_dump__parse(struct jit_dump *dump);
void jit_dump__delete(struct jit_dump *dump);
DEFINE_CLEANUP(struct jit_dump, jit_dump__delete)

/* NULL if the offset is not in any function's code. */
const struct jit_function *jit_dump__function_at(const struct jit_dump *dump, u64 offset);

struct jit_line {
	u64 start; /* from the function's first byte */
	const char *file;
	u32 line;
};

/* Start with a copy of the function and a zeroed line. Each call uses up one of the copy's lines. */
bool jit_function__next_line(struct jit_function *function, struct jit_line *line);

/* The line of the byte at that distance from the function's start. */
bool jit_function__find_line(const struct jit_function *function, u64 distance, struct jit_line *found);
