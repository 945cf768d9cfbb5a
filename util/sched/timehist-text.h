/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of text that timehist's lines and its summary share. */
#pragma once

#include <endian.h>

#include "util/sched/model.h"

/*
 * What is on every line has a known width, and is formatted without loops: the general functions would take a
 * third of timehist's time.
 */
#define EACH_BYTE UINT64_C(0x0101010101010101)

/*
 * The eight decimal digits of a number, one in each byte from the lowest byte up. It halves all groups at
 * once.
 */
static inline u64 eight_digits(u32 value)
{
	u64 fours = value / 10000 | (u64)(value % 10000) << 32;
	u64 hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f; /* each divided by 100 */
	u64 twos = hundreds | (fours - hundreds * 100) << 16;
	u64 tens = (twos * 103 >> 10) & 0x000f000f000f000f; /* each divided by 10 */

	return tens | (twos - tens * 10) << 8;
}

/* Writes the last `width` of a number's eight digits. `fill` stands for its leading zeros. */
static inline void put_digits(char *to, u32 value, int width, char fill)
{
	u64 digits = eight_digits(value);
	u64 leading = BIT(__builtin_ctzll(digits | BIT(56)) & ~7) - 1;
	u64 text = htole64((digits + '0' * EACH_BYTE) - (leading & ('0' - fill) * EACH_BYTE));

	memcpy(to, (const char *)&text + sizeof(text) - width, width);
}

/* A number with decimals, and a space. The width is that of the whole part. It has at most 8 decimals. */
static inline void outbuf__fixed(struct outbuf *out, u64 whole, int width, u32 fraction, int decimals)
{
	static const u32 limits[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };
	char *field;

	if (unlikely(width > 8 || whole >= limits[width])) {
		outbuf__printf(out, "%*" PRIu64 ".%0*u ", width, whole, decimals, fraction);
		return;
	}
	field = outbuf__append(out, width + decimals + 2);
	put_digits(field, whole, width, ' ');
	field[width] = '.';
	put_digits(field + width + 1, fraction, decimals, '0');
	field[width + 1 + decimals] = ' ';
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
