/* SPDX-License-Identifier: GPL-2.0 */
/* Where V8 keeps the fields that we read. Most of it comes from the constants that it exports, v8dbg_*. */
#pragma once

#include "util/runtime/runtime.h"

struct v8_layout {
	s32 map_type, array_length, array_data;
	s32 closure_shared, shared_data, shared_name, shared_script;
	s32 script_source, script_name, script_line_offset, script_id;
	s32 string_length, string_chars, cons_first, thin_actual, external_data;
	s32 bytecode_data, bytecode_positions;
	s32 stream_code, code_stream, code_start, code_data, code_positions;
	s32 deopt_literals, deopt_shared, deopt_inlinings; /* indices */
	s32 frame_marker, frame_closure, frame_bytecode, frame_offset;
	s32 first_nonstring, type_bytecode, type_code, type_stream, type_scope, type_script, type_shared;

	/* The builtins, which are generated code that is compiled into the file. These are offsets in it. */
	u64 builtins_start, builtins_size;

	/* The size of each bytecode, for each of the three widths of operands. */
	u8 bytecode_sizes[3 * 256];
	u32 nr_bytecodes;
};

/* Leaves `builtins_size` 0 if V8 has not started yet. */
struct error *v8_layout__read(struct v8_layout *layout, struct runtime_image *image, u64 bias,
			      struct remote *remote) __must_check;
