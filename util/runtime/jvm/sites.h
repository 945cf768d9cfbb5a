/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an address in HotSpot's code cache stands for. The cache holds *blobs*: the interpreter, stubs, and
 * compiled methods, which it calls nmethods. An nmethod has the size of its frame, and for each call and
 * safepoint the methods that were inlined there.
 */
#pragma once

#include "util/runtime/jvm/methods.h"

#define MAX_CODE_HEAPS 8

enum jvm_site_kind { SITE_INTERPRETER, SITE_CALL_STUB, SITE_STUB, SITE_COMPILED };

struct jvm_site {
	enum jvm_site_kind kind;
	u64 blob, checked_at;
	s32 compile_id;
	u32 frame_size;	     /* in bytes, with the return address; 0 for a stub that does not say */
	bool has_saved_fp;   /* just below the return address */
	bool is_near;	     /* its lines are those of a later instruction */
	bool is_deoptimized; /* the true return address is in the frame, at `original_pc` */
	s32 original_pc;
	u64_vec lines; /* to place in a stack, innermost first */
};

/* Set `methods.layout`, and leave the rest zero. */
struct jvm_sites {
	struct jvm_methods methods;
	struct code_heap {
		u64 start, limit, segment_map;
		u32 segment_shift;
	} heaps[MAX_CODE_HEAPS];
	u64 call_stub_return;
	struct intmap by_pc[2]; /* the second for instructions that were interrupted */
};

void jvm_sites__init(struct jvm_sites *sites, const struct jvm_layout *layout, struct remote *remote);
void jvm_sites__exit(struct jvm_sites *sites);

/* NULL if the address is outside the code cache. */
const struct code_heap *jvm_sites__heap(const struct jvm_sites *sites, u64 pc);

/*
 * `pc` is a return address unless `is_exact`. NULL if there is no blob. The result lasts until the next call.
 */
const struct jvm_site *jvm_sites__at(struct jvm_sites *sites, struct runtime_stack *stack, u64 pc,
				     bool is_exact);
