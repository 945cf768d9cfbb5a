/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of text that timehist's lines and its summary share. */
#pragma once

#include "util/sched/model.h"

/* Milliseconds, cut to three decimals, and a space. The width is that of the whole part. */
static inline void outbuf__msec(struct outbuf *out, u64 nsec, int width)
{
	outbuf__unsigned(out, nsec / NSEC_PER_MSEC, width);
	outbuf__putc(out, '.');
	outbuf__zero_padded(out, nsec / NSEC_PER_USEC % 1000, 3);
	outbuf__putc(out, ' ');
}

/* "comm[tid]", or "comm[tid/pid]" for a thread other than its process's first. */
void sched_task__put_name(const struct sched_task *task, struct outbuf *out);

/* Stacks on one line, each formatted once. Set the first two members, and leave the rest zero. */
struct stack_texts {
	struct frames *frames;
	u32 max_depth;
	struct strpool pool;
	VEC(const char *) by_stack;
};

void stack_texts__exit(struct stack_texts *texts);

/* "callee <- caller", without the scheduler's own frames. Equal texts have the same address. */
const char *stack_texts__get(struct stack_texts *texts, u32 stack);
