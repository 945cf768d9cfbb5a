/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of text that timehist's lines and its summary share. */
#pragma once

#include "util/sched/model.h"

/*
 * What is on every line is written in place, backwards from the end of a field of known width: the
 * general forms would take a third of timehist's time.
 */
static inline char *put_digits_before(char *end, u64 value, int nr)
{
	for (; nr; nr--, value /= 10)
		*--end = (char)('0' + value % 10);
	return end;
}

/* A number with decimals, and a space. The width is that of the whole part. */
static inline void outbuf__fixed(struct outbuf *out, u64 whole, int width, u32 fraction, int decimals)
{
	int nr_digits = 1;
	char *field, *at;

	for (u64 rest = whole; rest >= 10; rest /= 10)
		nr_digits++;
	if (unlikely(nr_digits > width)) {
		outbuf__printf(out, "%" PRIu64 ".%0*u ", whole, decimals, fraction);
		return;
	}
	field = memset(outbuf__append(out, width + decimals + 2), ' ', width + decimals + 2);
	at = put_digits_before(field + width + 1 + decimals, fraction, decimals);
	*--at = '.';
	put_digits_before(at, whole, nr_digits);
}

/* Milliseconds, cut to three decimals. */
static inline void outbuf__msec(struct outbuf *out, u64 nsec, int width)
{
	outbuf__fixed(out, nsec / NSEC_PER_MSEC, width, nsec / NSEC_PER_USEC % 1000, 3);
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
