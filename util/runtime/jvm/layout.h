/* SPDX-License-Identifier: GPL-2.0 */
/* Where HotSpot keeps the fields that we read. All of it comes from the tables that it exports, VMStructs. */
#pragma once

#include "util/runtime/runtime.h"

/* Each is an offset, a size, or the address of a static field. */
struct jvm_layout {
	u64 version_address, heaps_address, call_stub_return_address;
	u64 array_length, array_data;
	u64 heap_memory, heap_segment_map, heap_segment_shift, space_start, space_limit, block_size,
		block_is_used;
	u64 blob_name, blob_size, blob_frame_size, blob_code;
	u64 nmethod_method, nmethod_id, nmethod_entry, nmethod_osr_entry, nmethod_stubs, nmethod_metadata;
	u64 nmethod_scopes, nmethod_pcs, nmethod_pcs_end, nmethod_deopt, nmethod_deopt_mh,
		nmethod_original_pc;
	u64 pc_size, pc_offset, pc_scope;
	u64 method_const, const_size, const_pool, const_flags, const_code_size, const_name;
	u64 pool_size, pool_holder, pool_source_file, class_name, class_source_file;
	u64 symbol_length, symbol_body;

	int version; /* 0 until the JVM has started */
};

struct error *jvm_layout__read(struct jvm_layout *layout, struct runtime_image *image, u64 bias,
			       struct remote *remote) __must_check;
