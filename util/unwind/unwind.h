/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unwinding: from the registers and the stack dump of a sample to its frames.
 *
 * With --call-graph dwarf the kernel copies the top of the user stack into each sample, and finding the
 * callers is left to us. An object's call frame information (CFI) says, for each instruction, where the
 * return address and the saved registers are. libdw interprets that slowly, so its answer for a location is
 * kept as a small *rule* (rules.h), and a *walk* (walk.h) applies rules until it reaches the end of the stack
 * or of the dump. Every walk tells why it stopped, so that the user can be told why stacks are short.
 *
 * An unwinder belongs to one thread and to one table of frames.
 */
#pragma once

#include "arch/arch.h"
#include "util/data/sample.h"
#include "util/machine/frames.h"

/* Every frame takes at least a word of a dump, which is under 64 KB. */
#define UNWIND_MAX_FRAMES 16384

enum unwind_style {
	UNWIND_LIBDW, /* our own walk over libdw's CFI rows */
	UNWIND_LIBUNWIND,
};

/* Why a stack has no more frames. Recordings hold these values in three bits: see util/data/marks.h. */
enum stack_end {
	STACK_AS_RECORDED, /* it was not unwound by us */
	STACK_COMPLETE,
	STACK_AT_LIMIT, /* of frames asked for */
	STACK_DUMP_TOO_SHORT,
	STACK_NO_CFI,
	STACK_NO_OBJECT,       /* nothing is mapped there, or the file is not to be had */
	STACK_BAD_FRAME,       /* the rules led nowhere, or backwards */
	STACK_AT_KERNEL_LIMIT, /* a recorded callchain that has all the frames it may */
	NR_STACK_ENDS,
};

/* For a step that has reached the caller. */
#define STEPPED STACK_AS_RECORDED

struct rule_store;
struct unwinder;
struct walk;

/* Lets a runtime take part in a walk. Embed it. */
struct unwind_guide {
	/*
	 * Sees each frame when it has been appended, while the walk has its registers. Returns true if it has
	 * taken the step to the caller itself, or knows that there is none, and has set `*end` to say which.
	 */
	bool (*visit)(struct unwind_guide *guide, struct walk *walk, enum stack_end *end);
};

/*
 * `arch` is the recording's. The unwinders of several threads may share a store, or it may be NULL. The
 * frames and the store must outlive the unwinder.
 */
struct error *unwinder__new(enum unwind_style style, const struct arch *arch, struct frames *frames,
			    struct rule_store *store, struct unwinder **unwinder) __must_check;
void unwinder__delete(struct unwinder *unwinder);

/* Asks for the memory of the two samples that will be walked after the next call. */
void unwinder__expect(struct unwinder *unwinder, const struct sample *next, const struct sample *after_next);

/* For the walks from now on; or NULL. */
void unwinder__set_guide(struct unwinder *unwinder, struct unwind_guide *guide);

/* Appends the user frames, innermost first, until `ids` holds `max_frames`. */
enum stack_end unwinder__walk(struct unwinder *unwinder, const struct sample *sample, const struct maps *maps,
			      size_t max_frames, u32_vec *ids);

/* Whether the last walk found a caller by reading instructions (infer.h). */
bool unwinder__has_inferred(const struct unwinder *unwinder);
