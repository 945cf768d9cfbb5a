/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who calls whom, from looks at a running thread.
 *
 * From 3.11 on, one C frame of the interpreter runs a whole chain of Python functions. A sample shows only
 * the innermost, and by the time that it is read, its callers may have returned. But Python frames lie on a
 * stack, so a frame's address and code nearly always tell the path that led to it. We therefore look at the
 * thread often, note the caller of each such pair, and take a sample's callers from those notes. Where the
 * notes are missing, old or contradictory, the result says so.
 */
#pragma once

#include "util/runtime/python/codes.h"

struct python_frame {
	u64 address;
	struct python_code *code;
	s32 line;
};

/* Starts zeroed. */
struct python_thread {
	u64 state; /* the address of its PyThreadState; 0 until that is known */
	u64 looked_at;
	VEC(struct seen_frame {
		struct python_frame frame;
		bool is_entry; /* it was called from C */
		bool is_returning;
	}) frames; /* at the last look, innermost first */
};

/* What has been seen at one address. */
struct python_slot {
	struct python_code *code; /* the last */
	u64 changed_at;
};

/* Starts zeroed. */
struct python_callers {
	struct intmap calls; /* by a hash of the callee's address and code */
	struct intmap slots; /* by address */
	struct arena arena;
};

void python_callers__clear(struct python_callers *callers);

/* A quick check, before a look. */
bool python_thread__may_have_state(const struct python_layout *layout, struct remote *remote, u64 state);

/* Reads the thread's frames, and notes them. False if `state` is no thread's state, or was changing. */
bool python_callers__look(struct python_callers *callers, struct python_codes *codes,
			  struct runtime_stack *stack, struct python_thread *thread, u64 state);

static inline const struct python_slot *python_callers__slot(const struct python_callers *callers,
							     u64 address)
{
	return intmap__find(&callers->slots, address);
}

/* Whether that code has been seen in a frame at that address. */
bool python_callers__knows(const struct python_callers *callers, u64 address, const struct python_code *code);

enum python_doubt {
	CALL_DOUBT_NONE,
	CALL_DOUBT_LINE,     /* the caller makes this call from several lines in turn */
	CALL_DOUBT_CALLER,   /* it may be another function */
	CALL_DOUBT_NOT_SEEN, /* there is no answer */
};

/* The caller at the time of the sample. Its code is NULL if the callee was called from C. */
enum python_doubt python_callers__find(const struct python_callers *callers,
				       const struct python_frame *callee, u64 sampled_at,
				       struct python_frame *caller);

/*
 * For a callee that has not been seen: the nearest frame before it at the last look, among those that the
 * thread's `depth`th C frame of the interpreter runs, counting from the outermost. NULL if there is none.
 */
const struct python_frame *python_thread__frame_before(const struct python_thread *thread, u32 depth,
						       u64 address);
