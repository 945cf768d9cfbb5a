/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a stack, for people to read. */
#pragma once

#include "util/session/named-frames.h"

struct stack_name {
	struct named_frame frame; /* always has a name: without a symbol, that of the object */
	bool is_in_kernel;
};

typedef VEC(struct stack_name) stack_name_vec;

/*
 * Appends them from the innermost on, inlined ones included. A function that ended by jumping to another has
 * no frame any more, and is put back where its caller's instruction names it.
 */
void stack__name(struct frames *frames, u32 stack, stack_name_vec *names);

/* One line for each name from `first` on, with its file and line. */
void stack_names__print(const stack_name_vec *names, size_t first, size_t max_nr, int indent,
			struct outbuf *out);

/* The function of a frame, or "". */
const char *frames__function(struct frames *frames, u32 frame);

/* "function", or with a separator such as "+0x" the offset too; the bare address if it has no symbol. */
char *frames__describe(struct frames *frames, u32 id, const char *separator) __must_check;
