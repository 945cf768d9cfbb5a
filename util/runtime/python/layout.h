/* SPDX-License-Identifier: GPL-2.0 */
/* Where one version of CPython keeps the fields that we read. */
#pragma once

#include "util/runtime/runtime.h"

/* The first version that calls one Python function from another without a C frame for it. */
#define PYTHON_INLINES_CALLS 11

#define PYTHON_OBJECT_TYPE 8
#define PYTHON_OBJECT_SIZE 16

struct python_layout {
	u64 minor;

	/* Of a thread's state. With `cframe`, that field leads to a struct that has `current_frame`. */
	u64 cframe, current_frame;

	struct {
		u64 previous, code, instruction, locals;
		u64 is_entry, owner; /* one of these tells where the interpreter was entered from C */
	} frame;
	u8 first_shim_owner; /* from this value on, a frame only marks such an entry */

	struct {
		u64 file, name, line_table, first_line, flags, stack_size, nr_locals;
		u64 bytecode; /* the bytes themselves; before 3.11, a pointer to an object that has them */
	} code;

	u64 ascii_header, unicode_header; /* the sizes, after which a string has its characters */
	u8 return_opcodes[2];
};

struct error *python_layout__find(struct python_layout *layout, struct runtime_image *image) __must_check;

/* NULL for a version that is not known. From 3.13 on, a process's own table overrides it. */
const struct python_layout *python_layout__usual(u64 minor);
