/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runtimes: the functions of Python, Java and JavaScript in a sample's stack, with no help from the program.
 *
 * A runtime keeps its own frames where native unwind tables do not describe them. The registers and the stack
 * dump of a sample still point at what was running: a bytecode, a method or generated code. What those mean
 * is read from the process's memory (remote.h) a few milliseconds later, while the recorder unwinds the
 * sample. So the sample says *which* function ran, and the process only says what it is called.
 *
 * A runtime is a folder below this one, and a row in runtimes.c. It sees each native frame of a walk, and
 * may step over those that it generated itself. It *places* its own frames after native ones, and *folds* the
 * native frames that are only its machinery. Both are stored (util/data/marks.h), and readers leave the
 * folded ones out. The recorder uses runtimes.h; this header is for the runtimes themselves.
 */
#pragma once

#include "util/runtime/functions.h"
#include "util/runtime/image.h"
#include "util/runtime/remote.h"
#include "util/unwind/walk.h"

struct runtime_process;

#define NR_PLAIN_SPACES 64

/* One sample's stack, while it is built. Each worker has its own, which starts zeroed. */
struct runtime_stack {
	struct unwind_guide guide;
	struct runtime_process *process;
	struct runtime_functions *functions;
	struct remote remote;
	u64 now, sampled_at; /* by clock__now() */

	VEC(struct placed_frame {
		u32 after; /* the index of a native frame */
		u64 address;
	}) placed;	  /* innermost first */
	VEC(bool) folded; /* by the index of a native frame */
	u16 marks;	  /* for the sample's `misc` */

	u64 plain_spaces[NR_PLAIN_SPACES]; /* versions of address spaces that have no runtime */
};

/* `address` is from runtime_function__line(). */
static inline void runtime_stack__place(struct runtime_stack *stack, u32 after, u64 address)
{
	vec__push(&stack->placed, (struct placed_frame){ after, address });
}

static inline void runtime_stack__fold(struct runtime_stack *stack, u32 index)
{
	*vec__slot(&stack->folded, index) = true;
}

/* The hooks of one process run one at a time. */
struct runtime {
	const char *name;		/* in the paths of its functions */
	const char *title;		/* in messages */
	const char *landmark;		/* a function that only this runtime defines */
	const char *symbol_prefixes[4]; /* of the symbols that it asks its image for */

	/*
	 * Fails for a version that is not known. Leaves `*state` NULL if the runtime has not started yet, and
	 * is then called again.
	 */
	struct error *(*attach)(struct runtime_image *image, u64 bias, struct remote *remote, void **state);
	void (*detach)(void *state);

	/* As in struct unwind_guide. */
	bool (*visit)(void *state, struct runtime_stack *stack, struct walk *walk, enum stack_end *end);

	/* After the last frame; or NULL. */
	void (*finish)(void *state, struct runtime_stack *stack, enum stack_end end);
};

extern const struct runtime python_runtime, jvm_runtime, v8_runtime;
