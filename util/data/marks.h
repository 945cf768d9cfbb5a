/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What our recorder notes about a sample that the format has no field for. The notes lie in bits of the
 * record's `misc` that the kernel leaves unused and other readers pass over. Each is valid only for the
 * kind of event that its comment names, so a later kernel may give the bits a meaning elsewhere.
 */
#pragma once

#include "lib/text.h"
#include "util/data/sample.h"

/*
 * An event of --call-graph auto has ordinary callchains. Its attr still has the size of the dumps that
 * they were unwound from, though its samples have none. Within a chain, PERF_CONTEXT_USER is repeated
 * before each address that is not a return address: a signal's trampoline, and what it interrupted.
 */
static inline bool evsel__was_unwound(const struct evsel *evsel)
{
	return evsel->attr.sample_stack_user && !evsel__samples(evsel, PERF_SAMPLE_STACK_USER) &&
	       evsel__samples(evsel, PERF_SAMPLE_CALLCHAIN);
}

/* For such an event: why the chain has no more frames, as an enum stack_end, whose values are thus fixed. */
#define MISC_STACK_END_SHIFT 8
#define MISC_STACK_END_MASK (7 << MISC_STACK_END_SHIFT)

/* 0, which is STACK_AS_RECORDED, for any other sample. A file may hold a value that the enum lacks. */
static inline unsigned int sample__marked_stack_end(const struct sample *sample)
{
	unsigned int mark = (sample->misc & MISC_STACK_END_MASK) >> MISC_STACK_END_SHIFT;

	return mark && evsel__was_unwound(sample->evsel) ? mark : 0;
}

/* For such an event: what sample__dump_has_gap() said of the dump. */
#define MISC_DUMP_HAS_GAP (1 << 7)

/*
 * The kernel stopped copying before the dump was full, at a page that was not in memory or not mapped. If the
 * dump then proves too short, a larger one would not have helped.
 */
static inline bool sample__dump_has_gap(const struct sample *sample)
{
	if (evsel__was_unwound(sample->evsel))
		return sample->misc & MISC_DUMP_HAS_GAP;
	return sample->user_stack.size < sample->user_stack_room;
}

/*
 * For such an event: the chain has frames of a runtime (util/symbol/runtime-function.h). In it, two more
 * PERF_CONTEXT_USER than usual come before a native frame where *folding* starts, and where it ends. Folded
 * frames are the runtime's machinery, which readers leave out unless they are asked not to.
 */
#define MISC_HAS_RUNTIME (1 << 3)

/* For such an event: what is in doubt. */
#define MISC_RUNTIME_UNREAD (1 << 4)   /* a runtime's frames are missing */
#define MISC_FRAMES_GUESSED (1 << 5)   /* a runtime's function may be that of another moment */
#define MISC_LINE_GUESSED (1 << 6)     /* only a line may be, or what a JIT has inlined there */
#define MISC_CALLER_INFERRED (1 << 12) /* a caller was found without unwind tables */

static inline bool sample__has_mark(const struct sample *sample, u16 mark)
{
	return (sample->misc & mark) && evsel__was_unwound(sample->evsel);
}

/*
 * A sample of this event stands for one wait of its thread. Its time is when the wait ended, its period
 * the nanoseconds waited, and its CPU and stack those with which the thread stopped running. Where the
 * kernel gave no stack, the address is 0 and the callchain is empty.
 */
#define OFF_CPU_EVENT "offcpu-time"

static inline bool evsel__is_off_cpu(const struct evsel *evsel)
{
	return text__equals(evsel->name, OFF_CPU_EVENT);
}

/* For that event: the thread could have gone on, but lost its CPU. Without it, the thread had blocked. */
#define MISC_WAIT_PREEMPTED (1 << 11)

static inline bool sample__was_preempted(const struct sample *sample)
{
	return sample->misc & MISC_WAIT_PREEMPTED;
}

/*
 * For a LOST_SAMPLES record: what it counts were records of tasks and mappings. A dummy event loses no
 * others.
 */
#define MISC_LOST_SIDE_BAND (1 << 11)
