/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The JavaScript functions of one process, and their scripts. V8 knows only the number of a character in a
 * script, so the lines are counted here.
 */
#pragma once

#include "util/runtime/v8/heap.h"

/* Starts zeroed. */
struct v8_scripts {
	struct intmap by_address;
	size_t nr_lines;
};

/* Leaves it empty, and ready for use. */
void v8_scripts__clear(struct v8_scripts *scripts);

/*
 * What to place in a stack for a character of a function, which is a SharedFunctionInfo. With a character of
 * -1, that is the function's first. Returns 0 for what is no function, and for one that has no script.
 */
u64 v8_scripts__line(struct v8_scripts *scripts, const struct v8_heap *heap,
		     struct runtime_functions *functions, u64 shared, s32 character);
